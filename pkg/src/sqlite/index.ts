// `bpmn-wasm/sqlite`: a store in a database that the user opens.
import { callable, fields, rule } from '../check.js';
import type { Change } from '../journal.js';
import { ownerChecks, type OwnerOptions } from '../stores/options.js';
import type { Store, StoreSession } from '../types/options.js';
import { unlessBusy, whenFree } from './busy.js';
import { connect, isObjectStorage, type Database, type ObjectStorage } from './connection.js';
import { HistoryTables } from './history.js';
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
  const history = new HistoryTables(sql, name);
  const apply = (changes: Iterable<Change>, session?: StoreSession): void => {
    table.setAll(changes);
    const added = session?.history?.();
    if (added) history.apply(added);
    onWrite?.();
  };
  const isShared = !isObjectStorage(database);
  const reading = <T>(read: () => T): T | Promise<T> => (isShared ? whenFree(() => unlessBusy(sql, read)) : read());
  const readers: Partial<Store> = {
    findHistory: (query) => reading(() => history.find(query)),
    readHistory: (instanceId) => reading(() => history.read(instanceId)),
    oldestHistory: (limit) => reading(() => history.oldest(limit)),
  };
  if (isShared) return { ...readers, ...sharedStore({ sql, name, read: () => table.all(), apply }, ownerOptions) };

  // The platform runs one object at a time on its storage, so there is no other engine to keep out.
  return {
    ...readers,
    load: () => table.all(),
    write(changes, session) {
      sql.transaction(() => apply(changes, session));
      return database.sync();
    },
  };
}
