import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { createEngine } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { engineWith, line, memoryStore, record, user } from '../node/support.js';
import { everyStore, leasedStore, sharedStore, sqliteOnly } from './contract.js';
import { everyHistory, storedHistory } from './history-contract.js';

const drivers = { 'better-sqlite3': Database, 'node:sqlite': process.getBuiltinModule?.('node:sqlite')?.DatabaseSync };

const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-sqlite-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
const newFile = () => join(mkdtempSync(join(folder, 'test-')), 'store.sqlite');

for (const [driver, Driver] of Object.entries(drivers)) {
  const options = { skip: !Driver && 'it needs Node 22.13' };

  for (const [name, check] of Object.entries({ ...everyStore, ...sharedStore, ...leasedStore, ...sqliteOnly })) {
    test(`on ${driver} the store ${name}`, { ...options, timeout: 120_000 }, async () => {
      const database = new Driver(':memory:');
      const sql = (query) => database.prepare(query)[query.startsWith('SELECT') ? 'all' : 'run']();
      const owner = (query) => sql(query.replace('OWNER', 'bpmn_records__owner').replace('PAST', '0'));
      await check({ open: (settings) => sqliteStore(database, settings), createEngine, sql, owner });
    });
  }

  for (const [name, check] of Object.entries({ ...everyHistory, ...storedHistory })) {
    test(`on ${driver} a history ${name}`, options, async () => {
      const database = new Driver(':memory:');
      await check({ open: (settings) => sqliteStore(database, settings), createEngine });
    });
  }

  test(`on ${driver} a write that had to wait holds the history of all its steps`, options, async (t) => {
    const file = newFile();
    const [database, other] = [new Driver(file), new Driver(file)];
    const engine = await engineWith(t, line('p', user('u')), { store: sqliteStore(database), history: true });
    const events = record(engine);
    await engine.flush();
    other.exec('BEGIN IMMEDIATE');
    const instance = engine.start('p');
    await sleep(20);
    instance.cancel();
    other.exec('COMMIT');
    assert.deepEqual((await engine.inspect(instance.id)).events, events);
  });

  const obstacles = {
    'a reader': 'BEGIN; SELECT * FROM bpmn_records',
    'a writer': 'BEGIN IMMEDIATE',
    'a writer in WAL mode': 'PRAGMA journal_mode = WAL; BEGIN IMMEDIATE',
  };
  for (const [obstacle, statements] of Object.entries(obstacles)) {
    test(`on ${driver} a write waits for ${obstacle}, and then holds all that onWrite knows of`, options, async (t) => {
      const file = newFile();
      const [database, other] = [new Driver(file), new Driver(file)];
      // A store that left the waiting to the driver would hang this.
      database.exec('PRAGMA busy_timeout = 3600000');
      const [started, calls] = [[], []];
      const onWrite = () => calls.push({ heard: started.length, records: sqliteStore(database).load() });
      const engine = await engineWith(t, line('p', user('u')), { store: sqliteStore(database, { onWrite }) });
      engine.subscribe((event) => started.push(event), { types: ['instance.started'] });
      await engine.flush();

      other.exec(statements);
      let stored = 0;
      const flushes = [];
      for (const id of ['waiter-1', 'waiter-2']) {
        engine.start('p', {}, { id });
        flushes.push(engine.flush().then(() => stored++));
        await sleep(60);
      }
      assert.deepEqual([stored, engine.instances().length], [0, 2]);
      other.exec('COMMIT');
      await Promise.all(flushes);
      assert.deepEqual(
        calls.map(({ heard }) => heard),
        [0, 2],
      );
      const copy = await engineWith(t, [], { store: memoryStore(calls[1].records) });
      assert.equal(copy.instances().length, 2);
      assert.equal(database.prepare('PRAGMA busy_timeout').get().timeout, 3_600_000);
    });
  }

  test(`on ${driver} opening waits for a busy database, and works on a read-only one`, options, async (t) => {
    const file = newFile();
    const other = new Driver(file);
    const first = await engineWith(t, line('p', user('u')), { store: sqliteStore(other) });
    first.start('p');
    await first.close();
    other.exec('BEGIN EXCLUSIVE');
    const readOnly = new Driver(file, driver === 'node:sqlite' ? { readOnly: true } : { readonly: true });
    const stores = [sqliteStore(readOnly), sqliteStore(new Driver(file), { lock: true })];
    const opening = Promise.all(stores.map((store) => engineWith(t, [], { store })));
    await sleep(100);
    other.exec('COMMIT');
    for (const engine of await opening) assert.equal(engine.instances().length, 1);
  });

  test(`on ${driver} a full database stops the engine, and the next has what was acknowledged`, options, async (t) => {
    const database = new Driver(':memory:');
    const engine = await engineWith(t, line('p', user('u')), { store: sqliteStore(database), onError() {} });
    engine.start('p', {}, { id: 'kept' });
    await engine.flush();
    database.exec('PRAGMA max_page_count = 20');
    engine.start('p', { text: 'a'.repeat(1_000_000) });
    await assert.rejects(engine.flush(), { code: 'STORE_FAILED', message: /full/ });
    const next = await engineWith(t, [], { store: sqliteStore(database) });
    assert.deepEqual(
      next.instances().map(({ id }) => id),
      ['kept'],
    );
  });

  test(`on ${driver} a write is refused within a transaction of the user's, which stays open`, options, () => {
    const database = new Driver(':memory:');
    database.exec('BEGIN');
    assert.throws(() => sqliteStore(database).write([['a', '1']]), /within a transaction/);
    database.exec('COMMIT');
  });
}

test("no statement exceeds Cloudflare's 100 parameters, 100 KB of text or 2 MB of values", () => {
  const sizes = [];
  const exec = (query, ...values) => {
    sizes.push([values.length, Buffer.byteLength(query), Buffer.byteLength(values.join(''))]);
    return { toArray: () => [] };
  };
  const many = Array.from({ length: 300 }, (_, number) => [`key:${number}`, number % 2 ? null : 'text']);
  const storage = { sql: { exec }, transactionSync: (work) => work(), sync() {} };
  sqliteStore(storage).write([...many, ['large', '€'.repeat(6_000_000)]]);
  assert.ok(sizes.length > 300);
  assert.deepEqual(
    sizes.filter(([count, text, values]) => count > 100 || text > 100_000 || values > 2_000_000),
    [],
  );
});

test('what is no database, a closed one and a bad table name are refused', async () => {
  assert.throws(() => sqliteStore('orders.sqlite'), { code: 'INVALID_ARGUMENT' });
  const database = new Database(':memory:');
  assert.throws(() => sqliteStore(database, { table: 'a"; DROP TABLE b' }), { code: 'INVALID_ARGUMENT' });
  await assert.rejects(createEngine({ store: sqliteStore(database.close()) }), { code: 'STORE_FAILED' });
});

test('a list is stored once, however many jobs can read it, and forget leaves no row of it', async (t) => {
  const database = new Database(':memory:');
  const each = `<serviceTask id="s"><multiInstanceLoopCharacteristics isSequential="true">
    <loopDataInputRef>list</loopDataInputRef></multiInstanceLoopCharacteristics></serviceTask>`;
  const options = { store: sqliteStore(database), history: true, handlers: { s: async () => {} } };
  const engine = await engineWith(t, line('p', each), options);
  await engine.start('p', { list: Array(100).fill('x'.repeat(100)) }, { id: 'a' }).finished;
  const count = (table) => database.prepare(`SELECT count(*) FROM bpmn_records__${table}`).pluck().get();
  assert.equal(count('values'), 1);
  assert.ok(database.prepare('SELECT max(length(event)) FROM bpmn_records__events').pluck().get() < 1000);
  await engine.forget('a');
  assert.deepEqual(['events', 'outcomes', 'values'].map(count), [0, 0, 0]);
});

test('a wrapper that keeps the history from its store stops the engine', async (t) => {
  const inner = sqliteStore(new Database(':memory:'));
  const store = { ...inner, write: (changes) => inner.write(changes) };
  const engine = await createEngine({ store, history: true, onError() {} });
  t.after(() => engine.close().catch(() => {}));
  await engine.deploy(line('p', user('u')));
  engine.start('p');
  await assert.rejects(engine.flush(), { code: 'STORE_FAILED', message: /session\.history/ });
});
