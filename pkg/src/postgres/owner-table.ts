// The row that says who wrote last and who holds the lock. Leases run on the server's clock, which all engines share.
import { UNOWNED, type Owner, type OwnerRow } from '../stores/owner.js';
import type { Query } from './transactions.js';

const COLUMNS = `id integer PRIMARY KEY DEFAULT 1, stamp text NOT NULL DEFAULT '', holder text NOT NULL DEFAULT '',
  expires timestamptz NOT NULL DEFAULT '-infinity'`;
const EXPIRY = "clock_timestamp() + $1 * interval '1 millisecond'";

export class OwnerTable {
  readonly #table: string;

  /** The name is quoted already. */
  constructor(table: string) {
    this.#table = table;
  }

  async create(query: Query): Promise<void> {
    await query(`CREATE TABLE ${this.#table} (${COLUMNS})`);
  }

  async addRowIfMissing(query: Query): Promise<void> {
    await query(`INSERT INTO ${this.#table} DEFAULT VALUES ON CONFLICT DO NOTHING`);
  }

  /** With `FOR UPDATE` it waits for any other transaction that has the row, and keeps the next one waiting. */
  async read(query: Query, locking: '' | 'FOR UPDATE' = ''): Promise<OwnerRow> {
    const columns = `stamp, holder, holder <> '' AND expires > clock_timestamp() AS "isLeased"`;
    const [row] = await query<OwnerRow>(`SELECT ${columns} FROM ${this.#table} ${locking}`);
    return row ?? UNOWNED;
  }

  /** It also extends the lease, if the engine locks. */
  async write(query: Query, owner: Owner, stamp: string): Promise<void> {
    await query(
      `UPDATE ${this.#table} SET expires = ${EXPIRY}, holder = $2, stamp = $3`,
      owner.term,
      owner.holder,
      stamp,
    );
  }

  /** Says whether the engine still had the lock. */
  async renew(query: Query, owner: Owner): Promise<boolean> {
    const statement = `UPDATE ${this.#table} SET expires = ${EXPIRY} WHERE holder = $2 RETURNING id`;
    return (await query(statement, owner.term, owner.holder)).length > 0;
  }

  async release(query: Query, owner: Owner): Promise<void> {
    await query(`UPDATE ${this.#table} SET holder = '' WHERE holder = $1`, owner.holder);
  }
}
