// Keeps thrown messages until the user's code has passed them on.
import type { Connection } from '../sqlite/connection.js';
import { Table } from '../sqlite/table.js';
import type { ThrownMessage } from './types.js';

export interface Courier {
  forward(message: ThrownMessage): unknown;
  onError(error: unknown): void;
  lease: number;
}

export class Outbox {
  readonly #sql: Connection;
  readonly #table: Table;
  readonly #courier: Courier;
  #unwritten: [key: string, json: string][] = [];
  /** The keys of written messages, oldest first, each with the time of its next attempt. */
  readonly #due: Map<string, number>;
  readonly #underway = new Set<string>();

  constructor(sql: Connection, courier: Courier) {
    this.#sql = sql;
    this.#courier = courier;
    this.#table = new Table(sql, 'bpmn_outbox');
    this.#due = new Map([...this.#table.all().keys()].map((key) => [key, 0]));
  }

  /** None is stored, and none is about to be. */
  get isEmpty(): boolean {
    return this.#due.size === 0 && this.#unwritten.length === 0;
  }

  get nextAttempt(): number {
    return [...this.#due.values()].reduce((earliest, time) => Math.min(earliest, time), Infinity);
  }

  add(message: ThrownMessage): void {
    this.#unwritten.push([String(message.seq).padStart(16, '0'), JSON.stringify(message)]);
  }

  /** Call it within the transaction of the step that threw them. */
  write(): void {
    for (const [key, json] of this.#unwritten) this.#table.set(key, json);
  }

  /** Gives the keys of the messages that the transaction held. */
  committed(): string[] {
    const keys = this.#unwritten.splice(0).map(([key]) => key);
    this.#postpone(keys);
    return keys;
  }

  /** By default all that are due. None waits for another, so a stuck receiver holds up only its own. */
  send(keys = [...this.#due].flatMap(([key, time]) => (time <= Date.now() ? key : []))): Promise<void>[] {
    this.#postpone(keys);
    return keys.filter((key) => !this.#underway.has(key)).map((key) => this.#attempt(key));
  }

  #postpone(keys: string[]): void {
    for (const key of keys) this.#due.set(key, Date.now() + this.#courier.lease);
  }

  async #attempt(key: string): Promise<void> {
    this.#underway.add(key);
    try {
      // An earlier engine of this object may have been slow to pass it on, and not have failed.
      const json = this.#table.get(key);
      if (json !== undefined) await this.#courier.forward(JSON.parse(json) as ThrownMessage);
      // After a `deleteAll()` meanwhile, the key may be that of another message.
      if (this.#table.get(key) === json) this.#sql.transaction(() => this.#table.set(key, null));
      this.#due.delete(key);
    } catch (error) {
      this.#courier.onError(error);
    }
    this.#underway.delete(key);
  }
}
