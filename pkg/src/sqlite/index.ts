// `bpmn-wasm/sqlite`: a store in one table of a database that the user opens.
import { callable, fields, rule } from '../check.js';
import type { Change } from '../journal.js';
import { ownerChecks, type OwnerOptions } from '../stores/options.js';
import type { Store } from '../types/options.js';
import { connect, isObjectStorage, type Database, type ObjectStorage } from './connection.js';
import { sharedStore } from './shared.js';
import { Table } from './table.js';

export type { LockOptions } from '../stores/options.js';
export type { Database, ObjectStorage, OwnerOptions };

/** The settings of `sqliteStore`. */
export interface SqliteOptions extends OwnerOptions {
  /** Made by the first write. The default is `bpmn_records`. Give each engine a table of its own. */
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
  ...ownerChecks,
});

/** Makes the `store` of an engine from `node:sqlite`, better-sqlite3 or a Durable Object's `ctx.storage`. */
export function sqliteStore(database: Database | ObjectStorage, options?: SqliteOptions): Store {
  const { table: name = 'bpmn_records', onWrite, ...ownerOptions } = sqliteOptions(options, 'options');
  const sql = connect(database);
  const table = new Table(sql, name);
  const apply = (changes: Iterable<Change>): void => {
    table.setAll(changes);
    onWrite?.();
  };
  if (!isObjectStorage(database)) return sharedStore({ sql, name, read: () => table.all(), apply }, ownerOptions);

  // The platform runs one object at a time on its storage, so there is no other engine to keep out.
  return {
    load: () => table.all(),
    write(changes) {
      sql.transaction(() => apply(changes));
      return database.sync();
    },
  };
}
