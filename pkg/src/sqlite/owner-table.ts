// The row that says who wrote last and who holds the lock. All who share a file share a machine, and so its clock.
import { OWNER_SUFFIX, UNOWNED, type Owner, type OwnerRow } from '../stores/owner.js';
import { hasTable, type Connection } from './connection.js';

const COLUMNS = 'id INTEGER PRIMARY KEY, stamp TEXT NOT NULL, holder TEXT NOT NULL, expires INTEGER NOT NULL';

export class OwnerTable {
  readonly #sql: Connection;
  readonly #name: string;

  constructor(sql: Connection, records: string) {
    this.#sql = sql;
    this.#name = records + OWNER_SUFFIX;
  }

  read(): OwnerRow {
    if (!hasTable(this.#sql, this.#name)) return UNOWNED;
    const query = `SELECT stamp, holder, expires FROM "${this.#name}"`;
    const [row] = this.#sql.rows<{ stamp: string; holder: string; expires: number }>(query);
    if (!row) return UNOWNED;
    return { stamp: row.stamp, holder: row.holder, isLeased: row.holder !== '' && row.expires > Date.now() };
  }

  /** It also extends the lease, if the engine locks. */
  write(owner: Owner, stamp: string): void {
    this.#sql.run(`CREATE TABLE IF NOT EXISTS "${this.#name}" (${COLUMNS})`);
    const query = `INSERT OR REPLACE INTO "${this.#name}" (id, stamp, holder, expires) VALUES (1, ?, ?, ?)`;
    this.#sql.run(query, stamp, owner.holder, Date.now() + owner.term);
  }

  /** Says whether the engine still had the lock. */
  renew(owner: Owner): boolean {
    const query = `UPDATE "${this.#name}" SET expires = ? WHERE holder = ? RETURNING id`;
    return this.#sql.rows(query, Date.now() + owner.term, owner.holder).length > 0;
  }

  release(owner: Owner): void {
    this.#sql.run(`UPDATE "${this.#name}" SET holder = '' WHERE holder = ?`, owner.holder);
  }
}
