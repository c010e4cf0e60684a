// One way to talk to the three kinds of SQLite that a user can bring.
import { mismatch } from '../check.js';

type Value = string | number;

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
  run(query: string, ...values: Value[]): void;
  rows<Row>(query: string, ...values: Value[]): Row[];
  transaction(work: () => void): void;
  /** Only where a transaction returns before it is on disk. */
  durable?(): Promise<void>;
}

export function connect(database: Database | ObjectStorage): Connection {
  const given = Object(database) as Partial<Database & ObjectStorage>;
  if (typeof given.transactionSync === 'function') return connectStorage(database as ObjectStorage);
  if (typeof given.prepare === 'function') return connectDatabase(database as Database);
  throw mismatch('database', "a SQLite database or a Durable Object's ctx.storage", database);
}

function connectStorage(storage: ObjectStorage): Connection {
  const rows = <Row>(query: string, ...values: Value[]): Row[] => storage.sql.exec(query, ...values).toArray() as Row[];
  return { run: rows, rows, transaction: (work) => storage.transactionSync(work), durable: () => storage.sync() };
}

function connectDatabase(database: Database): Connection {
  const statements = new Map<string, ReturnType<Database['prepare']>>();
  const prepared = (query: string): ReturnType<Database['prepare']> => {
    if (!statements.has(query)) statements.set(query, database.prepare(query));
    return statements.get(query)!;
  };
  return {
    run: (query, ...values) => void prepared(query).run(...values),
    rows: <Row>(query: string, ...values: Value[]) => prepared(query).all(...values) as Row[],
    transaction(work) {
      // Not a savepoint: within a transaction of the user's, a write would be acknowledged and could still be undone.
      database.exec('BEGIN IMMEDIATE');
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
