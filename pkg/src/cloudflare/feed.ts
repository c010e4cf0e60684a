// Keeps events until the user's `onEvents` has taken them. Unlike thrown messages, they are passed on in order.
import type { Connection } from '../sqlite/connection.js';
import { Table } from '../sqlite/table.js';
import type { EngineEvent, EventType } from '../types/events.js';

/** A batch ends at so many events, or once its JSON is so long. */
const [BATCH_EVENTS, BATCH_LENGTH] = [500, 1_000_000];
const TABLE = 'bpmn_feed';

export interface Reader {
  onEvents(events: EngineEvent[]): unknown;
  /** Undefined stands for all. */
  eventTypes?: readonly EventType[];
  onError(error: unknown): void;
  lease: number;
}

export class Feed {
  readonly #sql: Connection;
  readonly #table: Table;
  readonly #reader: Reader;
  #unwritten: { key: string; texts: string[]; length: number }[] = [];
  /** The key of the oldest batch that is stored. */
  #first?: string;
  /** When that batch is next given to the reader, or the object is to wake while the reader has it. */
  #due = 0;
  #isUnderway = false;
  #hasFailed = false;

  constructor(sql: Connection, reader: Reader) {
    this.#sql = sql;
    this.#reader = reader;
    this.#table = new Table(sql, TABLE);
    this.#first = this.#table.firstKey();
  }

  /** None is stored, and none is about to be. */
  get isEmpty(): boolean {
    return this.#first === undefined && this.#unwritten.length === 0;
  }

  get nextAttempt(): number {
    return this.#first === undefined ? Infinity : this.#due;
  }

  add(event: EngineEvent): void {
    if (this.#reader.eventTypes?.includes(event.type) === false) return;
    let batch = this.#unwritten.at(-1);
    if (!batch || batch.texts.length >= BATCH_EVENTS || batch.length >= BATCH_LENGTH) {
      batch = { key: String(event.seq).padStart(16, '0'), texts: [], length: 0 };
      this.#unwritten.push(batch);
    }
    const json = JSON.stringify(event);
    batch.texts.push(json);
    batch.length += json.length;
  }

  /** Call it within the transaction of the steps that the events tell of. */
  write(): void {
    for (const { key, texts } of this.#unwritten) this.#table.set(key, `[${texts.join()}]`);
  }

  committed(): void {
    const [batch] = this.#unwritten.splice(0);
    if (!batch || this.#first !== undefined) return;
    this.#first = batch.key;
    this.#postpone();
  }

  /** Gives the reader one batch after another, until none is left or it throws. `isWanted` ends that sooner. */
  send(isWanted: () => boolean): Promise<void> | undefined {
    if (this.#first === undefined || (this.#hasFailed && this.#due > Date.now())) return undefined;
    if (this.#due <= Date.now()) this.#postpone();
    return this.#isUnderway ? undefined : this.#sendAll(isWanted);
  }

  #postpone(): void {
    this.#due = Date.now() + this.#reader.lease;
  }

  async #sendAll(isWanted: () => boolean): Promise<void> {
    this.#isUnderway = true;
    this.#hasFailed = false;
    try {
      while (this.#first !== undefined && isWanted()) {
        const key = this.#first;
        const json = this.#table.get(key);
        if (json !== undefined) await this.#reader.onEvents(JSON.parse(json) as EngineEvent[]);
        // The next engine of this object has taken over, and gives the batch again.
        if (!isWanted()) break;
        this.#sql.transaction(() => this.#table.set(key, null));
        this.#first = this.#table.firstKey();
      }
    } catch (error) {
      this.#hasFailed = true;
      this.#postpone();
      this.#reader.onError(error);
    }
    this.#isUnderway = false;
  }
}
