import assert from 'node:assert/strict';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { postgresStore } from 'bpmn-wasm/postgres';
import pg from 'pg';
import { line, user } from '../node/support.js';
import { everyStore, leasedStore, sharedStore } from './contract.js';
import { everyHistory, storedHistory } from './history-contract.js';
import { needsPostgres, Postgres } from './postgres.js';
import { until } from './servers.js';

let server;

async function newPool(t, options) {
  const pool = new pg.Pool({ connectionString: await server.newSchema(), ...options });
  t.after(() => pool.end());
  return pool;
}

const rowsOf = async (pool, query) => (await pool.query(query)).rows;

async function engineOn(pool, options) {
  const errors = [];
  const engine = await createEngine({ store: postgresStore(pool, options), onError: (error) => errors.push(error) });
  await engine.deploy(line('p', user('u')));
  await engine.flush();
  const add = (id) => (engine.start('p', {}, { id }), engine.flush());
  return { engine, errors, add };
}

async function idsIn(pool) {
  const engine = await createEngine({ store: postgresStore(pool) });
  const ids = engine.instances().map(({ id }) => id);
  await engine.close();
  return ids;
}

/**
 * Stands between a pool and the server. After `cut`, the next COMMIT loses its `request` or its `answer` with the
 * connection, or its `way`: the connection stays open, and nothing passes any more.
 */
async function flakyPool(t, options) {
  let loss;
  const proxy = createServer((near) => {
    const far = connect(server.port, '127.0.0.1');
    let lost;
    near.on('error', () => {}).on('close', () => lost === 'way' || far.destroy());
    far.on('error', () => {}).on('close', () => near.destroy());
    near.on('data', (bytes) => {
      if (!lost && bytes.includes('COMMIT\0')) [lost, loss] = [loss, undefined];
      if (lost === 'request') near.destroy();
      else if (lost !== 'way') far.write(bytes);
    });
    far.on('data', (bytes) => (lost === 'answer' ? near.destroy() : near.write(bytes)));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close());
  const url = Object.assign(new URL(await server.newSchema()), { port: proxy.address().port });
  return { pool: await newPool(t, { connectionString: url.href, ...options }), cut: (what) => void (loss = what) };
}

describe('on PostgreSQL', needsPostgres, () => {
  before(async () => void (server = await Postgres.create()));
  after(() => server.stop());

  // With one connection, a store that kept it or wanted a second would hang.
  for (const [name, check] of Object.entries({ ...everyStore, ...sharedStore, ...leasedStore })) {
    test(`the store ${name}`, { timeout: 120_000 }, async (t) => {
      const pool = await newPool(t, { max: 1 });
      const owner = (query) => rowsOf(pool, query.replace('OWNER', 'bpmn_records__owner').replace('PAST', "'epoch'"));
      await check({ open: (options) => postgresStore(pool, options), createEngine, owner });
    });
  }

  for (const [name, check] of Object.entries({ ...everyHistory, ...storedHistory })) {
    test(`a history ${name}`, { timeout: 120_000 }, async (t) => {
      const pool = await newPool(t, { max: 1 });
      await check({ open: (options) => postgresStore(pool, options), createEngine });
    });
  }

  test('opening makes no table, and a locking engine leaves nothing behind on its connection', async (t) => {
    const pool = await newPool(t, { max: 1 });
    assert.deepEqual(await idsIn(pool), []);
    assert.deepEqual(await rowsOf(pool, 'SELECT FROM pg_tables WHERE schemaname = current_schema()'), []);

    // A pooler in transaction mode would hand these to somebody else.
    const { engine, add } = await engineOn(pool, { lock: true });
    await add('a');
    const left = `SELECT name FROM pg_settings WHERE source = 'session' UNION SELECT name FROM pg_prepared_statements
      UNION SELECT name FROM pg_cursors UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory'`;
    assert.deepEqual(await rowsOf(pool, left), []);
    await engine.close();
  });

  test('engines that start together on an empty database make its tables once', async (t) => {
    const strict = '%20-c%20default_transaction_isolation%3Dserializable';
    const pool = await newPool(t, { connectionString: (await server.newSchema()) + strict });
    const turn = async (id) => {
      const { engine, add } = await engineOn(pool, { lock: true });
      await add(id);
      await engine.close();
    };
    await Promise.all([...'abcd'].map(turn));
    assert.deepEqual((await idsIn(pool)).sort(), [...'abcd']);
  });

  test('a role that cannot create tables uses those of another schema', async (t) => {
    await server.run('CREATE SCHEMA "Shop"');
    const options = { table: 'Shop.order', lock: true };
    await (await engineOn(await newPool(t), options)).engine.close();
    await server.run(`CREATE ROLE clerk; GRANT USAGE ON SCHEMA "Shop" TO clerk;
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA "Shop" TO clerk`);
    const pool = await newPool(t, { connectionString: server.url(), options: '-c role=clerk' });
    await assert.rejects(engineOn(pool, { table: 'Shop.other' }), { code: 'STORE_FAILED', message: /permission/ });
    const { engine, add } = await engineOn(pool, options);
    await add('a');
    await engine.close();
  });

  test('onWrite is told the last event that its write holds, though listeners run ahead', async (t) => {
    const pool = await newPool(t);
    const [started, held] = [[], []];
    const onWrite = async (client, { seq }) => {
      if (started.length === 1) engine.start('p', {}, { id: 'b' });
      held.push(started.filter((event) => event.seq <= seq).map((event) => event.instanceId));
      await client.query('SELECT');
    };
    const { engine, add } = await engineOn(pool, { onWrite });
    engine.subscribe((event) => started.push(event), { types: ['instance.started'] });
    await add('a');
    await engine.close();
    assert.deepEqual(held, [[], ['a'], ['a', 'b']]);
  });

  test('if onWrite fails, or swallows the failure of a statement, nothing of that write is kept', async (t) => {
    const failures = [
      () => Promise.reject(new Error('no')),
      (client) => client.query('SELECT 1 / 0'),
      (client) => client.query('SELECT 1 / 0').catch(() => {}),
    ];
    for (const failure of failures) {
      const pool = await newPool(t);
      await pool.query('CREATE TABLE mine ()');
      let calls = 0;
      const onWrite = async (client) => {
        await client.query('INSERT INTO mine DEFAULT VALUES');
        if (++calls > 1) await failure(client);
      };
      const { add } = await engineOn(pool, { onWrite });
      await assert.rejects(add('lost'), { code: 'STORE_FAILED' });
      assert.deepEqual([calls, await idsIn(pool), await rowsOf(pool, 'TABLE mine')], [2, [], [{}]]);
    }
  });

  for (const [lost, calls] of Object.entries({ request: 2, answer: 1 })) {
    test(`a commit whose ${lost} is lost is applied once`, async (t) => {
      const { pool, cut } = await flakyPool(t);
      await pool.query('CREATE TABLE mine ()');
      const counts = { onWrite: 0, onWritten: 0 };
      const { engine, add } = await engineOn(pool, {
        lock: true,
        lease: 'PT1H',
        onWrite: (client) => (counts.onWrite++, client.query('INSERT INTO mine DEFAULT VALUES')),
        onWritten: () => counts.onWritten++,
      });
      let dropped = 0;
      pool.on('release', (broken) => (dropped += broken ? 1 : 0));
      cut(lost);
      await add('a');
      await add('b');
      await engine.close();
      assert.deepEqual([dropped, counts], [1, { onWrite: 2 + calls, onWritten: 3 }]);
      assert.deepEqual([await idsIn(pool), (await rowsOf(pool, 'TABLE mine')).length], [['a', 'b'], 3]);
    });
  }

  test("a connection that goes silent is replaced after the pool's query_timeout", async (t) => {
    const { pool, cut } = await flakyPool(t, { query_timeout: 1000 });
    await pool.query({ text: 'CREATE TABLE mine ()', query_timeout: 120_000 });
    const onWrite = (client) => client.query('INSERT INTO mine DEFAULT VALUES');
    // The server keeps the silent transaction, and so the owner's row, for one lease.
    const { engine, add } = await engineOn(pool, { lease: 1500, onWrite });
    cut('way');
    await add('a');
    await engine.close();
    assert.deepEqual([await idsIn(pool), (await rowsOf(pool, 'TABLE mine')).length], [['a'], 2]);
  });

  test('a write takes a few statements, and a load a few pages, however many records there are', async (t) => {
    const pool = await newPool(t, { max: 1 });
    const client = await pool.connect();
    const { mock } = t.mock.method(client, 'query');
    client.release();
    const store = postgresStore(pool);
    await store.write([['first', '']]);
    const statementsOf = async (action) => {
      mock.resetCalls();
      await action();
      return mock.calls.map((call) => /\w+/.exec(call.arguments[0])[0]);
    };
    const records = Array.from({ length: 12_000 }, (_, number) => [`key:${number}`, 'text']);
    const written = await statementsOf(() => store.write(records));
    assert.deepEqual(written, ['BEGIN', 'SELECT', 'WITH', 'WITH', 'WITH', 'UPDATE', 'COMMIT']);
    const read = await statementsOf(() => store.load());
    assert.equal(read.filter((verb) => verb === 'FETCH').length, 3);
  });

  test('a write that was chosen to end a deadlock is repeated', async (t) => {
    const pool = await newPool(t);
    let calls = 0;
    const onWrite = (client) => ++calls === 2 && client.query("DO 'BEGIN RAISE deadlock_detected; END'");
    const { engine, add } = await engineOn(pool, { onWrite });
    await add('a');
    await engine.close();
    assert.deepEqual([calls, await idsIn(pool)], [3, ['a']]);
  });

  test('a holder that freezes within a write holds up the next engine only for its lease', async (t) => {
    const pool = await newPool(t);
    let isFrozen = false;
    const onWrite = () => (isFrozen ? new Promise(() => {}) : undefined);
    const frozen = await engineOn(pool, { lock: true, lease: 2000, retryFor: 0, onWrite });
    isFrozen = true;
    await assert.rejects(frozen.add('lost'), { code: 'STORE_FAILED' });
    const { engine } = await engineOn(pool, { lock: true });
    assert.deepEqual(engine.instances(), []);
    await engine.close();
  });

  test('an engine outlives restarts of the server, idle or at work, on a pool with no error listener', async (t) => {
    const pool = await newPool(t);
    const { engine, errors, add } = await engineOn(pool, { lock: true, lease: 1000, retryFor: 'PT10M' });
    for (const mode of ['fast', 'immediate']) {
      await Promise.all([1, 2, 3].map(() => pool.query('SELECT')));
      await server.stop(mode);
      let isStored = false;
      const stored = add(mode).then(() => (isStored = true));
      await sleep(100);
      assert.equal(isStored, false);
      await server.start();
      await stored;
    }
    await engine.close();
    assert.deepEqual([errors, await idsIn(pool)], [[], ['fast', 'immediate']]);
  });

  test('after retryFor without the server an engine stops, idle or at work, and a new one is refused at once', async (t) => {
    const pool = await newPool(t);
    const working = await engineOn(pool, { retryFor: 200 });
    const idle = await engineOn(pool, { table: 'idle', lock: true, lease: 1000, retryFor: 'PT0.2S' });
    await working.add('kept');
    await server.stop();
    await assert.rejects(working.add('lost'), { code: 'STORE_FAILED' });
    assert.equal((await until('the idle engine stops', () => idle.errors[0])).code, 'STORE_FAILED');
    const store = postgresStore(pool, { retryFor: Infinity });
    await assert.rejects(createEngine({ store }), { code: 'STORE_FAILED', message: /ECONNREFUSED/ });
    await server.start();
    assert.deepEqual(await idsIn(pool), ['kept']);
  });

  test('an engine whose pool has been ended stops without trying again', async () => {
    const pool = new pg.Pool({ connectionString: await server.newSchema() });
    const { add } = await engineOn(pool, { retryFor: Infinity });
    await pool.end();
    await assert.rejects(add('lost'), { code: 'STORE_FAILED' });
  });

  test('a database that cannot hold every character is refused', async (t) => {
    await server.run("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0");
    const pool = await newPool(t, { connectionString: server.url('latin') });
    await assert.rejects(idsIn(pool), { code: 'STORE_FAILED', message: /must be UTF8, found LATIN1/ });
  });
});

test('what is no pool, a bad table name and an unknown option are refused', () => {
  const refused = (make, name) => assert.throws(make, { code: 'INVALID_ARGUMENT', message: new RegExp(`^${name}`) });
  for (const wrong of [undefined, 'postgres://', new pg.Client()]) refused(() => postgresStore(wrong), 'pool');
  const pool = new pg.Pool();
  for (const table of ['a"; DROP TABLE b', 'a.b.c', '', 'a'.repeat(57)]) {
    refused(() => postgresStore(pool, { table }), 'options.table');
  }
  refused(() => postgresStore(pool, { locked: true }), 'options.locked');
  refused(() => postgresStore(pool, { lock: 'yes' }), 'options.lock');
});
