// Databases on the local disk, in which each commit is durable. They are removed when the row is done.
import type BetterSqlite from 'better-sqlite3';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import pg from 'pg';
import { pathOf, requirePeer } from '../installed.js';
import { check } from '../measure.js';
import type { Defer } from '../row.js';

export type Sqlite = BetterSqlite.Database;

interface PostgresServer {
  url(): string;
  stop(mode: 'fast'): Promise<void>;
}

interface PostgresSupport {
  needsPostgres: { skip: string | false };
  Postgres: { create(options: { fsync: boolean }): Promise<PostgresServer> };
}

/** These files find the repository from where they lie, so they stay outside the bundle. */
const importInPlace = <T>(file: string): Promise<T> => import(pathToFileURL(pathOf(file)).href) as Promise<T>;

/** The tests' better-sqlite3 is not optimised, so the first row that needs one compiles its own. */
export async function openSqlite(place: 'file' | 'memory', defer: Defer): Promise<Sqlite> {
  const { installSqlite } = await importInPlace<typeof import('../../../scripts/setup.js')>('scripts/setup.js');
  installSqlite({ folder: pathOf('bench'), optimised: true });
  const Database = requirePeer<typeof BetterSqlite>('better-sqlite3');
  const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-bench-'));
  defer(() => rmSync(folder, { recursive: true }));
  const database = new Database(place === 'file' ? join(folder, 'engine.sqlite') : ':memory:');
  defer(() => database.close());
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
  return database;
}

/** A pool on a server of its own, which listens on loopback. */
export async function openPostgres(defer: Defer): Promise<pg.Pool> {
  const { needsPostgres, Postgres } = await importInPlace<PostgresSupport>('tests/durable/postgres.js');
  check(!needsPostgres.skip, 'PostgreSQL is not on PATH, and POSTGRES_BIN is not set');
  const server = await Postgres.create({ fsync: true });
  defer(() => server.stop('fast'));
  const pool = new pg.Pool({ connectionString: server.url() });
  // The server may stop before the last connection has said goodbye.
  pool.on('error', () => {});
  defer(() => pool.end());
  return pool;
}
