// One way to talk to the three kinds of SQLite that a user can bring.
import { mismatch } from '../check.js';

type Value = string | number | null;

/** The `ctx.storage` of a Durable Object that is backed by SQLite. */
export interface ObjectStorage {
  sql: { exec(query: string, ...values: Value[]): { toArray(): unknown[] } };
  transactionSync(work: () => void): void;
  sync(): Promise<void>;
}

/** A `DatabaseSync` of `node:sqlite`, or a `Database` of better-sqlite3. */
export interface Database {
  exec(query: string): unknown;
  prepare(query: string): { run(...values: Value[]): unknown; all(...values: Value[]): unknown[] };
}

export interface Connection {
  /** For a statement that is not worth keeping prepared. */
  exec(query: string): void;
  run(query: string, ...values: Value[]): void;
  rows<Row>(query: string, ...values: Value[]): Row[];
  transaction(work: () => void): void;
}

export function isObjectStorage(database: Database | ObjectStorage): database is ObjectStorage {
  return typeof (Object(database) as Partial<ObjectStorage>).transactionSync === 'function';
}

export function connect(database: Database | ObjectStorage): Connection {
  if (isObjectStorage(database)) return connectStorage(database);
  if (typeof (Object(database) as Partial<Database>).prepare === 'function') return connectDatabase(database);
  throw mismatch('database', "a SQLite database or a Durable Object's ctx.storage", database);
}

export function hasTable(sql: Connection, name: string): boolean {
  return sql.rows("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? COLLATE NOCASE", name).length > 0;
}

function connectStorage(storage: ObjectStorage): Connection {
  const rows = <Row>(query: string, ...values: Value[]): Row[] => storage.sql.exec(query, ...values).toArray() as Row[];
  return { exec: rows, run: rows, rows, transaction: (work) => storage.transactionSync(work) };
}

function connectDatabase(database: Database): Connection {
  const statements = new Map<string, ReturnType<Database['prepare']>>();
  const prepared = (query: string): ReturnType<Database['prepare']> => {
    if (!statements.has(query)) statements.set(query, database.prepare(query));
    return statements.get(query)!;
  };
  return {
    exec: (query) => void database.exec(query),
    run: (query, ...values) => void prepared(query).run(...values),
    rows: <Row>(query: string, ...values: Value[]) => prepared(query).all(...values) as Row[],
    transaction(work) {
      // Not a savepoint: within a transaction of the user's, a write would be acknowledged and could still be undone.
      // Exclusive, so that a database that is busy says so before the work, and never at the commit.
      database.exec('BEGIN EXCLUSIVE');
      try {
        work();
        database.exec('COMMIT');
      } catch (error) {
        try {
          database.exec('ROLLBACK');
        } catch {
          // After some errors, such as a full disk, SQLite has rolled back by itself.
        }
        throw error;
      }
    },
  };
}
