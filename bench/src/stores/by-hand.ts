// The limit for stored instances: plain code that saves a row before each task, and deletes it at the end.
import type { Pool } from 'pg';
import type { Maybe } from '../contender.js';
import type { Sqlite } from './databases.js';

/** Commits these rows together. Null deletes one. */
export type Commit = (rows: Map<string, string | null>) => Maybe<unknown>;

export function sqliteCommit(database: Sqlite): Commit {
  database.exec('CREATE TABLE orders (id TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID');
  const save = database.prepare(
    'INSERT INTO orders VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET state = excluded.state',
  );
  const remove = database.prepare('DELETE FROM orders WHERE id = ?');
  return database.transaction((rows: Map<string, string | null>) => {
    for (const [id, state] of rows) {
      if (state === null) remove.run(id);
      else save.run(id, state);
    }
  });
}

/** One prepared statement is the whole transaction, so a commit takes one round trip. */
export async function postgresCommit(pool: Pool): Promise<Commit> {
  await pool.query('CREATE TABLE orders (id text PRIMARY KEY, state text NOT NULL)');
  const text = `
    WITH given AS (SELECT * FROM unnest($1::text[], $2::text[]) AS given (id, state)),
    removed AS (DELETE FROM orders WHERE id = ANY (ARRAY(SELECT id FROM given WHERE state IS NULL)))
    INSERT INTO orders SELECT * FROM given WHERE state IS NOT NULL
    ON CONFLICT (id) DO UPDATE SET state = excluded.state`;
  return (rows) => pool.query({ name: 'commit', text, values: [[...rows.keys()], [...rows.values()]] });
}

/** Gives a function that saves one row. As in the engine, rows that are saved together share a commit. */
export function sharing(commit: Commit): (id: string, state: string | null) => Promise<unknown> {
  let rows = new Map<string, string | null>();
  let committed: Promise<unknown> = Promise.resolve();
  return (id, state) => {
    if (rows.size === 0) {
      committed = committed.then(() => {
        const taken = rows;
        rows = new Map();
        return commit(taken);
      });
    }
    rows.set(id, state);
    return committed;
  };
}
