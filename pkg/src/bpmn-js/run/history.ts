// The log, and for each of its rows the state just before it. Both are bounded: the oldest rows go first.
import type { Scene } from './scene.js';

const MAX_ROWS = 300;
/** A snapshot includes the document and all variables, so the rows alone do not bound the memory. */
const MAX_CHARACTERS = 32_000_000;

/** One row of the log. */
export interface LogRow {
  /** What `rewind` takes. */
  id: number;
  text: string;
  /** Milliseconds on the simulated clock since the simulation began. */
  time: number;
  elementId?: string;
  /** The number of its instance, counted from 1. */
  instance?: number;
  tone?: 'action' | 'good' | 'bad' | 'quiet';
}

export interface Moment {
  /** The engine's snapshot, as JSON. */
  snapshot: string;
  scene: Scene;
}

export class History {
  rows: LogRow[] = [];
  /** Whether rows have been dropped. */
  isCut = false;
  /** Each with the id of the first row after it. */
  #moments: { moment: Moment; firstRow: number }[] = [];
  #nextId = 1;

  /** The rows that follow will rewind to this moment. */
  mark(moment: Moment): void {
    if (this.#moments.at(-1)?.firstRow === this.#nextId) this.#moments.pop();
    this.#moments.push({ moment, firstRow: this.#nextId });
    let size = this.#moments.reduce((sum, { moment }) => sum + moment.snapshot.length, 0);
    while (size > MAX_CHARACTERS && this.#moments.length > 2) size -= this.#moments.shift()!.moment.snapshot.length;
    while (this.rows[0] && this.rows[0].id < this.#moments[0]!.firstRow) this.#dropRow();
  }

  add(row: Omit<LogRow, 'id'>): void {
    this.rows.push({ ...row, id: this.#nextId++ });
    if (this.rows.length > MAX_ROWS) this.#dropRow();
    while ((this.#moments[1]?.firstRow ?? Infinity) <= this.rows[0]!.id) this.#moments.shift();
  }

  momentBefore(rowId: number): Moment | undefined {
    if (!this.rows.some(({ id }) => id === rowId)) return undefined;
    return this.#moments.filter(({ firstRow }) => firstRow <= rowId).at(-1)?.moment;
  }

  /** Forgets all that came after the moment: everything, if it is not one of those kept. */
  returnTo(moment: Moment): void {
    const index = this.#moments.findIndex((kept) => kept.moment === moment);
    const firstRow = this.#moments[index]?.firstRow ?? 0;
    this.rows = this.rows.filter(({ id }) => id < firstRow);
    this.#moments.length = Math.max(index, 0);
    this.isCut &&= index >= 0;
    this.mark(moment);
  }

  #dropRow(): void {
    this.rows.shift();
    this.isCut = true;
  }
}
