// What a release has stored opens whole in every later one. formats/write.js wrote the fixtures.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { createEngine } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { root } from '../../scripts/shell.js';
import { memoryStore } from '../node/support.js';
import { startObject } from './formats/object.js';
import { finish, LARGE_TEXT, OPTIONS } from './formats/scenario.js';
import { until } from './servers.js';

const fixtures = join(root, 'tests', 'fixtures', 'releases');

/** A later release may give a wait or an error more fields than the expected one has. */
function withFieldsOf(expected, actual) {
  if (expected?.constructor !== Object || actual?.constructor !== Object) return actual;
  const field = (key) => (key === 'variables' ? actual[key] : withFieldsOf(expected[key], actual[key]));
  return Object.fromEntries(Object.keys(expected).map((key) => [key, field(key)]));
}

async function restored(snapshot) {
  const engine = await createEngine({ ...OPTIONS, now: 0, seed: 1 });
  await engine.restore(snapshot);
  return engine;
}

const loaded = (store) => createEngine({ ...OPTIONS, now: 0, seed: 1, store });

for (const format of readdirSync(fixtures)) {
  const json = (name) => JSON.parse(readFileSync(join(fixtures, format, name), 'utf8'));
  const unzipped = (name) => gunzipSync(readFileSync(join(fixtures, format, name)));
  const expected = json('expected.json');

  const runsToItsEnd = async (engine, reopen) => {
    const seen = await finish(engine, reopen);
    const waits = seen.waits.map((wait, index) => withFieldsOf(expected.waits[index], wait));
    assert.deepEqual({ ...seen, waits }, expected);
    assert.deepEqual(seen.left, []);
  };

  test(`a snapshot of ${format} runs to its end`, async () => {
    await runsToItsEnd(await restored(json('snapshot.json')));
  });

  test(`a snapshot of ${format} runs to its end when it is saved and restored after each action`, async () => {
    await runsToItsEnd(await restored(json('snapshot.json')), async (engine) => {
      await engine.restore(engine.snapshot());
      return engine;
    });
  });

  test(`the records of ${format} run to their end when the store is reopened after each action`, async () => {
    const store = memoryStore(new Map(Object.entries(json('records.json'))));
    await runsToItsEnd(await loaded(store), (engine) => engine.close().then(() => loaded(store)));
  });

  test(`an SQLite file of ${format} runs to its end when it is reopened after each action`, async () => {
    const database = new Database(unzipped('store.sqlite.gz'));
    const open = () => loaded(sqliteStore(database));
    const first = await open();
    assert.ok(first.instance('large').variables.text === LARGE_TEXT);
    await runsToItsEnd(first, (engine) => engine.close().then(open));
  });

  test(`a Durable Object of ${format} runs to its end when it is evicted after each call`, async (t) => {
    const object = await startObject(root, 'up');
    t.after(object.stop);
    const call = async (...request) => {
      const result = await object.call(...request);
      await assert.rejects(object.call('evict'), /evicted/);
      return result;
    };
    const outcome = async (id) => {
      const { processId, status, variables, error, endedAt } = await call('status', id);
      assert.ok(endedAt > 0);
      if (variables.text) variables.text = variables.text === LARGE_TEXT;
      return [processId, error?.code ?? status, variables];
    };
    await call('writeTables', JSON.parse(unzipped('durable-object.json.gz')));

    const waits = await object.call('waiting');
    const forwarded = await until('the outbox is sent', async () => {
      const messages = await object.call('forwarded');
      return messages.length >= 2 && messages;
    });
    assert.deepEqual(
      forwarded.map(({ name, instanceId, key }) => [name, instanceId, key]),
      [
        ['note', 'first-sender', 'one'],
        ['note', 'second-sender', 'two'],
      ],
    );

    assert.deepEqual(await outcome('completed'), ['instant', 'completed', { amount: 2, text: true, doubled: 4 }]);
    assert.deepEqual(await outcome('failed'), ['instant', 'EXPRESSION_FAILED', {}]);
    assert.deepEqual(await outcome('terminated'), ['review', 'terminated', { reason: 'none' }]);
    assert.equal((await call('start', 'review', {}, { id: 'terminated' })).status, 'terminated');
    assert.equal((await call('publish', { message: 'letter', key: 'k', id: 'letter-1' })).outcome, 'duplicate');

    assert.deepEqual(
      waits.map(({ instanceId, kind }) => `${instanceId} ${kind}`),
      ['large user', 'sleeping timer', 'late user'],
    );
    for (const { id } of waits) await call('complete', id);
    assert.deepEqual(await outcome('large'), ['review', 'completed', { text: true }]);
    assert.deepEqual(await outcome('sleeping'), ['sleeping', 'completed', {}]);
    assert.deepEqual(await outcome('late'), ['late', 'completed', { read: true }]);
    assert.deepEqual(await call('waiting'), []);
    assert.equal((await call('forwarded')).length, 2);

    // Only the stored times of their ends lead the object to the outcomes that it has to remove.
    await call('keepOutcomesFor', 1);
    await until('the outcomes have expired', async () => {
      await object.call('waiting');
      return !JSON.stringify(await object.call('readTables')).includes('reason');
    });
  });
}
