// Has a built release write one of everything that it can store. See "Stored formats" in CONTRIBUTING.md.
//   node tests/durable/formats/write.js PACKAGE_FOLDER NEW_FOLDER
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { fail } from '../../../scripts/shell.js';
import { startObject } from './object.js';
import { begin, finish, LARGE_TEXT, OPTIONS } from './scenario.js';

const [packageFolder, folder] = process.argv.slice(2).map((path) => resolve(path));
if (!folder) fail('usage: node tests/durable/formats/write.js PACKAGE_FOLDER NEW_FOLDER');

const release = createRequire(join(packageFolder, 'package.json'));
const { createEngine } = release('bpmn-wasm');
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

// This fails if the folder exists, since fixtures are never written again.
mkdirSync(folder);
const rounds = await countRounds();
await writeSnapshot(rounds);
await writeRecords(rounds);
await writeSqlite(rounds);
await writeObject();
