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
  tone?: 'action' | 'good' | 'warn' | 'bad' | 'quiet';
}

export interface Checkpoint {
  /** The engine's snapshot, as JSON. */
  snapshot: string;
  scene: Scene;
}

export class History {
  rows: LogRow[] = [];
  /** Whether rows have been dropped. */
  isCut = false;
  /** Each checkpoint is kept with the id of the first row that came after it. */
  #checkpoints: { checkpoint: Checkpoint; firstRow: number }[] = [];
  #nextId = 1;

  /** The rows that follow will rewind to this checkpoint. */
  mark(checkpoint: Checkpoint): void {
    if (this.#checkpoints.at(-1)?.firstRow === this.#nextId) this.#checkpoints.pop();
    this.#checkpoints.push({ checkpoint, firstRow: this.#nextId });
    this.#limitSize();
  }

  add(row: Omit<LogRow, 'id'>): void {
    this.rows.push({ ...row, id: this.#nextId++ });
    if (this.rows.length > MAX_ROWS) this.#dropRow();
    // The oldest checkpoint is no longer needed once the next one covers the oldest row.
    const oldestRow = this.rows[0]!.id;
    while (this.#checkpoints[1] && this.#checkpoints[1].firstRow <= oldestRow) this.#checkpoints.shift();
  }

  checkpointBefore(rowId: number): Checkpoint | undefined {
    if (!this.rows.some(({ id }) => id === rowId)) return undefined;
    return this.#checkpoints.filter(({ firstRow }) => firstRow <= rowId).at(-1)?.checkpoint;
  }

  /** Forgets all that came after the checkpoint. If the checkpoint is not among those kept, the whole log is forgotten. */
  returnTo(checkpoint: Checkpoint): void {
    const index = this.#checkpoints.findIndex((kept) => kept.checkpoint === checkpoint);
    const firstRow = this.#checkpoints[index]?.firstRow ?? 0;
    this.rows = this.rows.filter(({ id }) => id < firstRow);
    this.#checkpoints.length = Math.max(index, 0);
    if (index < 0) this.isCut = false;
    this.mark(checkpoint);
  }

  /** Drops the oldest checkpoints until the snapshots fit, and with them the rows that would rewind to them. */
  #limitSize(): void {
    let size = 0;
    for (const { checkpoint } of this.#checkpoints) size += checkpoint.snapshot.length;
    while (size > MAX_CHARACTERS && this.#checkpoints.length > 2) {
      const oldest = this.#checkpoints.shift()!;
      size -= oldest.checkpoint.snapshot.length;
    }
    const { firstRow } = this.#checkpoints[0]!;
    while (this.rows[0] && this.rows[0].id < firstRow) this.#dropRow();
  }

  #dropRow(): void {
    this.rows.shift();
    this.isCut = true;
  }
}
