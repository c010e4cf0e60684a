// The engine's records in an object's storage, which is billed from its first write until `deleteAll()`.
import type { Change } from '../journal.js';
import { connect, hasTable, type Connection, type ObjectStorage } from '../sqlite/connection.js';
import { HistoryTables } from '../sqlite/history.js';
import { Table } from '../sqlite/table.js';
import { SUFFIXES } from '../stores/history-rows.js';
import type { AlarmStorage } from './alarm.js';

export interface Storage extends ObjectStorage, AlarmStorage {
  kv: { list(options: { limit: number }): Iterable<unknown> };
  deleteAll(): Promise<void>;
}

const RECORDS = 'bpmn_records';
/** Here the platform keeps the keys and values of the user's own. */
const KEY_TABLE = '_cf_KV';
/** The platform keeps the alarm in the first, and `wrangler dev` the object's name in the second. */
const HOST_TABLES = ['_cf_METADATA', '__miniflare_do_name'];

export class Records {
  readonly sql: Connection;
  readonly history: HistoryTables;
  readonly #storage: Storage;
  readonly #table: Table;
  /** All the records, for as long as none has been worth storing. */
  readonly #heldBack: Map<string, string>;
  #areStored = false;

  constructor(storage: Storage, heldBack: Map<string, string>) {
    this.#heldBack = heldBack;
    this.#storage = storage;
    this.sql = connect(storage);
    this.history = new HistoryTables(this.sql, RECORDS);
    this.#table = new Table(this.sql, RECORDS);
  }

  get areStored(): boolean {
    return this.#areStored;
  }

  /** The user's own code has called `deleteAll()`, so the engine holds what no longer exists. */
  get wereDeleted(): boolean {
    return this.#areStored && !hasTable(this.sql, RECORDS);
  }

  load(): Map<string, string> {
    const texts = this.#table.all();
    this.#areStored = texts.size > 0;
    return texts;
  }

  /** Keeps changes in memory, for the first `write` to store. */
  holdBack(changes: Change[]): void {
    for (const [key, text] of changes) {
      if (text === null) this.#heldBack.delete(key);
      else this.#heldBack.set(key, text);
    }
  }

  /** `writeMore` runs in the same transaction. The promise resolves when that is on disk. */
  write(changes: Change[], writeMore: () => void): Promise<void> {
    if (this.wereDeleted) throw new Error('deleteAll() has removed the instances that this write is about');
    this.sql.transaction(() => {
      this.#table.setAll(
        this.#heldBack.size > 0 ? new Map<string, string | null>([...this.#heldBack, ...changes]) : changes,
      );
      writeMore();
    });
    this.#heldBack.clear();
    this.#areStored = true;
    return this.#storage.sync();
  }

  /** Whether there is something to delete, and nothing in it but the engine's records and its alarm. */
  isAllThatIsStored(): boolean {
    const query = `SELECT type, name FROM sqlite_master
      WHERE name NOT GLOB 'sqlite_*' AND NOT (type = 'index' AND name GLOB 'bpmn_*')`;
    const entries = this.sql.rows<{ type: string; name: string }>(query);
    return entries.length > 0 && entries.every(({ type, name }) => type === 'table' && this.#isDispensable(name));
  }

  /** Both take effect at once. Under older compatibility dates `deleteAll()` would keep the alarm. */
  async deleteAll(): Promise<void> {
    await Promise.all([this.#storage.deleteAlarm(), this.#storage.deleteAll()]);
  }

  /** A table of the user's own is kept even while it is empty, because their code expects to find it. */
  #isDispensable(table: string): boolean {
    if (table === RECORDS || HOST_TABLES.includes(table)) return true;
    // Only outcomes refer to these, and they have a table of their own.
    if (table === RECORDS + SUFFIXES.documents) return true;
    if (table === KEY_TABLE) return [...this.#storage.kv.list({ limit: 1 })].length === 0;
    return /^bpmn_\w+$/.test(table) && this.sql.rows(`SELECT 1 FROM "${table}" LIMIT 1`).length === 0;
  }
}
