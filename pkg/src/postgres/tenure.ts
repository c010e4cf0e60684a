// One engine's use of the tables, from its load to its close.
import type { Change } from '../journal.js';
import { OWNER_SUFFIX, UNOWNED, type Owner } from '../stores/owner.js';
import type { HistoryWrite } from '../types/history.js';
import { HistoryTables } from './history.js';
import { OwnerTable } from './owner-table.js';
import { quoted, Records } from './records.js';
import type { Client, Query, Transactions } from './transactions.js';

type Texts = [string, string][];

/** Any other would refuse some character that a variable can hold, and so stop the engine. */
const ENCODINGS = ['UTF8', 'SQL_ASCII'];

export class Tenure<C extends Client> {
  readonly #transactions: Transactions<C>;
  readonly #owner: Owner;
  readonly #names: [records: string, owner: string];
  readonly #records: Records;
  readonly #ownerTable: OwnerTable;
  readonly #history: HistoryTables;
  #hasTables = false;

  constructor(transactions: Transactions<C>, owner: Owner, table: string) {
    this.#transactions = transactions;
    this.#owner = owner;
    this.#names = [quoted(table), quoted(table + OWNER_SUFFIX)];
    this.#records = new Records(this.#names[0]);
    this.#ownerTable = new OwnerTable(this.#names[1]);
    this.#history = new HistoryTables(table);
  }

  async load(): Promise<Texts> {
    const { locks, signal } = this.#owner;
    if (!locks) return this.#transactions.run((query) => this.#read(query), { signal });
    await this.#makeTables(signal);
    return this.#owner.acquire(
      () => this.#transactions.run((query) => this.#lockAndRead(query), { signal }),
      () => this.#transactions.run((query) => this.#ownerTable.renew(query, this.#owner)),
    );
  }

  async write(changes: Change[], history: HistoryWrite | undefined, onWrite: (client: C) => unknown): Promise<void> {
    const owner = this.#owner;
    await this.#makeTables();
    await this.#transactions.run(async (query, client) => {
      const row = await this.#ownerTable.read(query, 'FOR UPDATE');
      // An earlier attempt was committed, and only its answer was lost.
      if (row.stamp === owner.nextStamp) return;
      if (row === UNOWNED) throw new Error(`the row of ${this.#names[1]} has been deleted`);
      owner.admit(row);
      await this.#records.apply(query, changes);
      if (history) await this.#history.apply(query, history);
      await onWrite(client);
      // This comes last. It fails if `onWrite` has swallowed an error, where COMMIT would roll back in silence.
      await this.#ownerTable.write(query, owner, owner.nextStamp);
    });
    owner.committed();
  }

  fromHistory<T>(read: (tables: HistoryTables, query: Query) => Promise<T>): Promise<T> {
    return this.#transactions.run((query) => read(this.#history, query));
  }

  async close(): Promise<void> {
    const owner = this.#owner;
    if (!owner.resign()) return;
    try {
      await this.#transactions.run((query) => this.#ownerTable.release(query, owner), { retryFor: owner.lease });
    } catch {
      // Nothing is lost: the lock ends with its lease.
    }
  }

  /** The row is read first, so a write in between can only make this engine seem further behind than it is. */
  async #read(query: Query): Promise<Texts> {
    const { hasRecords, hasOwner } = await this.#survey(query);
    const row = hasOwner ? await this.#ownerTable.read(query) : UNOWNED;
    const texts = hasRecords ? await this.#records.all(query) : [];
    this.#owner.loaded(row, texts);
    return texts;
  }

  /** Both happen in one transaction, so the lease cannot run out however long the reading takes. */
  async #lockAndRead(query: Query): Promise<Texts | undefined> {
    const owner = this.#owner;
    // Until the lock looks free, a waiting engine only reads, and so keeps out of the holder's way.
    if (!owner.mayLock(await this.#ownerTable.read(query))) return undefined;
    await this.#ownerTable.addRowIfMissing(query);
    const row = await this.#ownerTable.read(query, 'FOR UPDATE');
    if (!owner.mayLock(row)) return undefined;
    const texts = await this.#records.all(query);
    owner.loaded(row, texts);
    await this.#ownerTable.write(query, owner, row.stamp);
    return texts;
  }

  /** It asks first, because even `CREATE TABLE IF NOT EXISTS` needs the right to create tables. */
  async #makeTables(signal?: AbortSignal): Promise<void> {
    if (this.#hasTables) return;
    const make = async (query: Query): Promise<void> => {
      // Two engines that start together must not both find the tables missing.
      await query('SELECT pg_advisory_xact_lock(hashtext($1))', this.#names[1]);
      const { hasRecords, hasOwner } = await this.#survey(query);
      if (!hasRecords) await this.#records.create(query);
      if (!hasOwner) await this.#ownerTable.create(query);
      if (!this.#owner.locks) await this.#ownerTable.addRowIfMissing(query);
    };
    await this.#transactions.run(make, { signal });
    this.#hasTables = true;
  }

  async #survey(query: Query): Promise<{ hasRecords: boolean; hasOwner: boolean }> {
    const [found] = await query<{ hasRecords: boolean; hasOwner: boolean; encoding: string }>(
      `SELECT to_regclass($1) IS NOT NULL AS "hasRecords", to_regclass($2) IS NOT NULL AS "hasOwner",
        current_setting('server_encoding') AS encoding`,
      ...this.#names,
    );
    if (!ENCODINGS.includes(found!.encoding)) throw new Error(`its encoding must be UTF8, found ${found!.encoding}`);
    return found!;
  }
}
