// `bpmn-wasm/sqlite`: a store in one table of a database that the user opens.
import { callable, fields, rule } from '../check.js';
import type { Store } from '../types/options.js';
import { connect, type Database, type ObjectStorage } from './connection.js';
import { Table } from './table.js';

export type { Database, ObjectStorage };

/** The settings of `sqliteStore`. */
export interface SqliteOptions {
  /** Made if it is missing. The default is `bpmn_records`. Give each engine a table of its own. */
  table?: string;
  /**
   * Runs within the transaction of each write, when listeners have heard of all that it holds. What it writes to the
   * same database is committed with the engine's state or not at all. It must not be asynchronous.
   */
  onWrite?: () => void;
}

const sqliteOptions = fields<SqliteOptions>({
  table: rule('a name of letters, digits and _', (value) => typeof value === 'string' && /^[a-z_]\w*$/i.test(value)),
  onWrite: callable,
});

/** Makes the `store` of an engine from `node:sqlite`, better-sqlite3 or a Durable Object's `ctx.storage`. */
export function sqliteStore(database: Database | ObjectStorage, options?: SqliteOptions): Store {
  const { table: name = 'bpmn_records', onWrite } = sqliteOptions(options, 'options');
  const sql = connect(database);
  // Made on first use, so that a database that is locked or read-only is the engine's STORE_FAILED.
  let made: Table | undefined;
  const open = (): Table => (made ??= new Table(sql, name));
  return {
    load: () => open().all(),
    write(changes) {
      const table = open();
      sql.transaction(() => {
        for (const [key, text] of changes) table.set(key, text);
        onWrite?.();
      });
      return sql.durable?.();
    },
  };
}
