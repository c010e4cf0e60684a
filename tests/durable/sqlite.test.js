import assert from 'node:assert/strict';
import { test } from 'node:test';
import Database from 'better-sqlite3';
import { createEngine } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { engineWith, line, user } from '../node/support.js';
import { contract } from './contract.js';

const drivers = { 'better-sqlite3': Database, 'node:sqlite': process.getBuiltinModule?.('node:sqlite')?.DatabaseSync };

for (const [driver, Driver] of Object.entries(drivers)) {
  const options = { skip: !Driver && 'it needs Node 22.13' };

  for (const [name, check] of Object.entries(contract)) {
    test(`on ${driver} the store ${name}`, options, () => {
      const database = new Driver(':memory:');
      const sql = (query) => database.prepare(query)[query.startsWith('SELECT') ? 'all' : 'run']();
      check((settings) => sqliteStore(database, settings), sql);
    });
  }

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
