// Keeps how instances ended, which the engine forgets at once.
import { hasTable, type Connection } from '../sqlite/connection.js';
import { Table } from '../sqlite/table.js';
import type { InstanceStatus } from './types.js';

/** Removed by one alarm. If more are due, the next rings at once. */
const BATCH = 500;

const CREATE_ENDS =
  'CREATE TABLE IF NOT EXISTS bpmn_ends (time INTEGER, key TEXT, PRIMARY KEY (time, key)) WITHOUT ROWID';

/** Any id becomes text that SQLite keeps as it is. */
const keyOf = (id: string): string => JSON.stringify(id);

export class Outcomes {
  readonly #sql: Connection;
  readonly #table: Table;
  readonly #unwritten = new Map<string, Required<Pick<InstanceStatus, 'endedAt'>> & { json: string }>();
  readonly #keep: number;
  /** When the oldest ended. */
  #oldest = Infinity;

  constructor(sql: Connection, keep: number) {
    this.#sql = sql;
    this.#keep = keep;
    this.#table = new Table(sql, 'bpmn_outcomes');
    if (hasTable(sql, 'bpmn_ends')) this.#findOldest();
  }

  /** None is stored, and none is about to be. */
  get isEmpty(): boolean {
    return this.#oldest === Infinity && (this.#unwritten.size === 0 || this.#keep === 0);
  }

  get nextExpiry(): number {
    return this.#oldest + this.#keep;
  }

  add(outcome: Omit<InstanceStatus, 'endedAt'>): void {
    const endedAt = Date.now();
    this.#unwritten.set(keyOf(outcome.id), { endedAt, json: JSON.stringify({ ...outcome, endedAt }) });
  }

  get(id: string): InstanceStatus | undefined {
    const unwritten = this.#unwritten.get(keyOf(id));
    if (unwritten) return JSON.parse(unwritten.json) as InstanceStatus;
    const outcome = this.#read(keyOf(id));
    return outcome && outcome.endedAt + this.#keep > Date.now() ? outcome : undefined;
  }

  /** Call it within the transaction that removes the instances. */
  write(): void {
    for (const [key, { endedAt, json }] of this.#unwritten) {
      // The id may have been used again before the alarm removed its expired outcome.
      const expired = this.#read(key);
      if (expired) this.#remove(expired.endedAt, key);
      if (this.#keep === 0) continue;
      this.#table.set(key, json);
      if (this.#oldest === Infinity) this.#sql.run(CREATE_ENDS);
      this.#sql.run('INSERT INTO bpmn_ends (time, key) VALUES (?, ?)', endedAt, key);
      this.#oldest = Math.min(this.#oldest, endedAt);
    }
    this.#unwritten.clear();
  }

  /** Call it once the outcome has been written. */
  forget(id: string): void {
    const outcome = this.#read(keyOf(id));
    if (!outcome) return;
    this.#sql.transaction(() => this.#remove(outcome.endedAt, keyOf(id)));
    this.#findOldest();
  }

  removeExpired(): void {
    if (this.nextExpiry > Date.now()) return;
    const query = 'SELECT time, key FROM bpmn_ends WHERE time <= ? ORDER BY time LIMIT ?';
    const expired = this.#sql.rows<{ time: number; key: string }>(query, Date.now() - this.#keep, BATCH);
    this.#sql.transaction(() => expired.forEach(({ time, key }) => this.#remove(time, key)));
    this.#findOldest();
  }

  #read(key: string): (InstanceStatus & { endedAt: number }) | undefined {
    const json = this.#table.get(key);
    return json === undefined ? undefined : (JSON.parse(json) as InstanceStatus & { endedAt: number });
  }

  #remove(time: number, key: string): void {
    this.#table.set(key, null);
    this.#sql.run('DELETE FROM bpmn_ends WHERE time = ? AND key = ?', time, key);
  }

  #findOldest(): void {
    const [first] = this.#sql.rows<{ time: number }>('SELECT time FROM bpmn_ends ORDER BY time LIMIT 1');
    this.#oldest = first?.time ?? Infinity;
  }
}
