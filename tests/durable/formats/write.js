// Has a built release write one of everything that it can store. See "Stored formats" in CONTRIBUTING.md.
//   node tests/durable/formats/write.js PACKAGE_FOLDER NEW_FOLDER
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import pg from 'pg';
import { fail } from '../../../scripts/shell.js';
import { Postgres } from '../postgres.js';
import { makeHistory, optionsWith, readHistory } from './history.js';
import { startObject } from './object.js';
import { begin, finish, LARGE_TEXT, OPTIONS } from './scenario.js';

const [packageFolder, folder] = process.argv.slice(2).map((path) => resolve(path));
if (!folder) fail('usage: node tests/durable/formats/write.js PACKAGE_FOLDER NEW_FOLDER');

const release = createRequire(join(packageFolder, 'package.json'));
const { createEngine } = release('bpmn-wasm');
const { openTelemetry } = release('bpmn-wasm/opentelemetry');
const { postgresStore } = release('bpmn-wasm/postgres');
const { sqliteStore } = release('bpmn-wasm/sqlite');

const writeJson = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value, null, 1)}\n`);
const writeZipped = (name, content) => writeFileSync(join(folder, name), gzipSync(content, { level: 9 }));

async function engineAtTheMoment(settings, store) {
  const engine = await createEngine({ ...OPTIONS, store });
  await begin(engine, settings);
  return engine;
}

/** So many rounds that the engine yields shortly before their end. */
async function countRounds() {
  const engine = await engineAtTheMoment({ rounds: 1e9, text: '' });
  const { round } = engine.instance('spinner-0').variables;
  await engine.close();
  return round + 2;
}

async function writeSnapshot(rounds) {
  const engine = await engineAtTheMoment({ rounds, text: '' });
  writeJson('snapshot.json', engine.snapshot());
  // This engine was never stored, so it shows what the others have to do.
  writeJson('expected.json', await finish(engine));
}

async function writeRecords(rounds) {
  const records = new Map();
  const write = (changes) => {
    for (const [key, value] of changes) {
      if (value === null) records.delete(key);
      else records.set(key, value);
    }
  };
  const engine = await engineAtTheMoment({ rounds, text: '' }, { load: () => records, write });
  await engine.close();
  writeJson('records.json', Object.fromEntries(records));
}

async function writeSqlite(rounds) {
  const database = new Database(':memory:');
  const engine = await engineAtTheMoment({ rounds, text: LARGE_TEXT }, sqliteStore(database));
  await engine.close();
  writeZipped('store.sqlite.gz', database.serialize());
}

async function writeObject() {
  const { call, stop } = await startObject(packageFolder, 'down');
  try {
    await call('start', 'review', { text: LARGE_TEXT }, { id: 'large' });
    await call('start', 'sleeping', {}, { id: 'sleeping' });
    await call('start', 'late', {}, { id: 'late', key: 'k' });
    await call('publish', { message: 'letter', key: 'k', id: 'letter-1', variables: { read: true }, ttl: 'P1000Y' });
    await call('start', 'instant', { amount: 2, text: LARGE_TEXT }, { id: 'completed' });
    await call('start', 'instant', {}, { id: 'failed' });
    await call('start', 'review', { reason: 'none' }, { id: 'terminated' });
    await call('cancel', 'terminated');
    await call('start', 'sender', { order: 1 }, { id: 'first-sender', key: 'one' });
    await call('start', 'sender', { order: 2 }, { id: 'second-sender', key: 'two' });
    writeZipped('durable-object.json.gz', JSON.stringify(await call('readTables')));
  } finally {
    await stop();
  }
}

/** Gives what a later release must read from the store. */
async function storeHistory(store) {
  const traceIds = new Set();
  const onStart = (span) =>
    span.attributes['bpmn.instance.id'] === 'migrated' && traceIds.add(span.spanContext().traceId);
  const engine = await createEngine({ ...optionsWith(openTelemetry, [{ onStart, onEnd() {} }]), store });
  await makeHistory(engine);
  const expected = { ...(await readHistory(engine)), traceIds: [...traceIds] };
  await engine.close();
  return expected;
}

async function writeHistories() {
  const database = new Database(':memory:');
  const sqlite = await storeHistory(sqliteStore(database));
  writeZipped('history.sqlite.gz', database.serialize());

  const server = await Postgres.create();
  const pool = new pg.Pool({ connectionString: server.url() });
  const postgres = await storeHistory(postgresStore(pool));
  await pool.end();
  const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', server.url()], { encoding: 'utf8' });
  await server.stop();
  // Comments and the commands for psql are no part of the tables.
  writeZipped('history.postgres.sql.gz', dump.replace(/^(--|\\).*\n/gm, ''));
  writeZipped('history.expected.json.gz', JSON.stringify({ sqlite, postgres }));
}

// This fails if the folder exists, since fixtures are never written again.
mkdirSync(folder);
const rounds = await countRounds();
await writeSnapshot(rounds);
await writeRecords(rounds);
await writeSqlite(rounds);
await writeObject();
await writeHistories();
