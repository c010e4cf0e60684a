// What a DurableEngine costs: storage until `deleteAll()`, each row that it writes, and each alarm that it sets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catchMessage, line, service, task, user } from '../node/support.js';
import { isolate, onTimer, pause } from './metered/client.js';
import { until } from './servers.js';

const models = [
  line('review', user('work')),
  line('instant', task('work')),
  line('receiver', catchMessage('note')),
  line('sleeper', pause('P1D')),
  line('ancient', pause('P1000Y')),
  line('worker', service('held')),
  line('order', service('held'), pause('P1D')),
];
const NOTHING = { rows: 0, alarms: 0 };
const forgetful = { models, options: { keepOutcomes: 0 } };

async function freed(object) {
  await until('the storage is empty', async () => (await object.tables()).length === 0);
  assert.equal(await object.storage('getAlarm'), null);
  assert.deepEqual(await object.tables(), []);
}

// Since the second date, `deleteAll()` deletes the alarm too.
for (const date of ['2024-04-03', '2026-04-26']) {
  test(`under the date ${date}`, async (t) => {
    const newObject = await isolate(t, date);

    await t.test('a read, a refusal and a signal that nobody gets store nothing', async () => {
      const object = await newObject({ models });
      assert.equal(await object.status('unknown'), undefined);
      assert.deepEqual(await object.waiting(), []);
      await assert.rejects(object.cancel('unknown'), { code: 'NOT_FOUND' });
      await object.publish({ signal: 'unheard' });
      assert.deepEqual([await object.bill(), await object.tables()], [NOTHING, []]);

      const { id } = await object.start('review');
      await object.evict();
      assert.equal((await object.status(id)).status, 'active');
    });

    await t.test('an object is freed when its last instance ends, and can be used again', async () => {
      const object = await newObject(forgetful);
      const [first, second] = [await object.start('sleeper'), await object.start('review')];
      await object.cancel(second.id);
      assert.equal((await object.status(first.id)).status, 'active');
      await object.cancel(first.id);
      await freed(object);

      const { id } = await object.start('worker');
      assert.notEqual(id, first.id);
      await until('the job runs', async () => (await object.log()).length > 0);
      await object.release();
      await freed(object);
    });

    await t.test('the alarm frees an object when its last outcome or message expires', async () => {
      const outcome = await newObject({ models, options: { keepOutcomes: 500 } });
      const message = await newObject({ models });
      await outcome.start('instant');
      await message.publish({ message: 'note', ttl: 500 });
      for (const object of [outcome, message]) {
        assert.ok((await object.bill()).rows > 0);
        await object.evict();
      }
      for (const object of [outcome, message]) {
        await freed(object);
        assert.deepEqual(await object.log(), []);
      }
    });

    await t.test('until then an outcome, a message and a remembered id are kept', async () => {
      const [outcome, message, id] = [
        await newObject({ models }),
        await newObject(forgetful),
        await newObject(forgetful),
      ];
      await outcome.start('instant', {}, { id: 'done' });
      await message.publish({ message: 'note' });
      await id.start('receiver');
      await id.publish({ message: 'note', id: 'once' });
      for (const object of [outcome, message, id]) await object.evict();
      assert.equal((await outcome.status('done')).status, 'completed');
      assert.equal((await message.start('receiver')).status, 'completed');
      assert.equal((await id.publish({ message: 'note', id: 'once' })).outcome, 'duplicate');
    });

    await t.test("a key or a table of the user's own keeps the object, until it is gone", async () => {
      const [keyed, tabled] = [await newObject(forgetful), await newObject(forgetful)];
      await keyed.storage('put', 'mine', 1);
      await tabled.sql('CREATE TABLE mine (value)');
      for (const object of [keyed, tabled]) await object.cancel((await object.start('review')).id);
      assert.equal(await keyed.storage('get', 'mine'), 1);
      assert.deepEqual(await tabled.sql('SELECT * FROM mine'), []);

      await keyed.storage('delete', 'mine');
      await tabled.sql('DROP TABLE mine');
      for (const object of [keyed, tabled]) {
        await object.waiting();
        await freed(object);
      }
    });

    await t.test("after the user's own deleteAll() the object begins anew", async () => {
      const object = await newObject({ models });
      const ids = [await object.start('sleeper'), await object.start('instant')].map(({ id }) => id);
      await object.storage('deleteAll');
      for (const id of ids) assert.equal(await object.status(id), undefined);
      await freed(object);

      const { id } = await object.start('sleeper');
      await object.evict();
      assert.equal((await object.status(id)).status, 'active');
      assert.ok((await object.storage('getAlarm')) > Date.now());
      assert.deepEqual(await object.log(), []);
    });

    await t.test('a handler that returns after deleteAll() brings nothing back', async () => {
      const object = await newObject({ models });
      const { id } = await object.start('worker');
      await until('the job runs', async () => (await object.log()).length > 0);
      await object.storage('deleteAll');
      await object.release();
      await until('it has been reported', async () => (await object.log()).includes('error STORE_FAILED'));
      assert.equal(await object.status(id), undefined);
      await freed(object);
    });
  });
}

test('the alarm frees an object when it forgets the last id of a message', async (t) => {
  const object = await (await isolate(t))(forgetful);
  await object.start('receiver');
  await object.publish({ message: 'note', id: 'once' });
  const delay = (await object.storage('getAlarm')) - Date.now();
  assert.equal(Math.round(delay / 3_600_000), 1);
  await object.ringAfter(3_600_000);
  await freed(object);
});

test('a timer start is stored by a read, and its object is kept so that it does not fire again', async (t) => {
  const newObject = await isolate(t);
  const once = onTimer(line('once', service('held')), 'timeDuration', 'PT0.1S');
  const object = await newObject({ models: [once], options: { keepOutcomes: 0 } });
  await object.status('unknown');
  await until('the job runs', async () => (await object.log()).length > 0);
  await object.release();
  await until('it has ended', async () => (await object.waiting()).length === 0);
  await object.evict();
  await object.waiting();
  assert.deepEqual([await object.storage('getAlarm'), (await object.log()).length], [null, 1]);
});

test('an instance that is set aside as damaged keeps its object', async (t) => {
  const object = await (await isolate(t))(forgetful);
  await object.start('review', { mark: 'here' }, { id: 'a' });
  const replace = (from, to) => object.sql(`UPDATE bpmn_records SET value = replace(value, '${from}', '${to}')`);
  await replace('"here"', '"here');
  await object.evict({ models: [], options: { onDamaged: 'setAside' } });
  assert.deepEqual([await object.waiting(), await object.log()], [[], ['error INVALID_SNAPSHOT']]);
  await replace('"here', '"here"');
  await object.evict();
  assert.equal((await object.status('a')).status, 'active');
});

test('a call that changes nothing writes no row and sets no alarm, even if it wakes the object', async (t) => {
  const newObject = await isolate(t);
  for (const processId of ['review', 'instant', 'sleeper', 'ancient', 'worker']) {
    const object = await newObject({ models, options: { lease: 'PT1H' } });
    const read = async () => {
      await object.status('a');
      await object.waiting();
      await object.start(processId, {}, { id: 'a' });
    };
    await read();
    await object.bill();
    await read();
    await object.evict();
    await read();
    assert.deepEqual(await object.bill(), NOTHING, processId);
  }
});

test('a step sets the alarm only if it changes the earliest time', async (t) => {
  const object = await (await isolate(t))({ models });
  const alarmsOf = async (processId) => {
    await object.start(processId);
    return (await object.bill()).alarms;
  };
  const counts = [];
  for (const processId of ['review', 'sleeper', 'sleeper', 'instant', 'worker', 'worker'])
    counts.push(await alarmsOf(processId));
  assert.deepEqual(counts, [0, 1, 0, 0, 1, 0]);
});

test('a job sets the alarm once for its lease, and its end once for what follows', async (t) => {
  const object = await (await isolate(t))({ models, options: { lease: 'PT1H' } });
  await object.start('order');
  await until('the job runs', async () => (await object.log()).length > 0);
  await object.waiting();
  await object.release();
  await until('the timer waits', async () => (await object.waiting({ kind: 'timer' })).length > 0);
  assert.equal((await object.bill()).alarms, 2);
});

test("a handler's concurrency holds, and its timeout is kept by the alarm", async (t) => {
  const object = await (await isolate(t))({ models, concurrency: 1, timeout: 200 });
  await Promise.all([object.start('worker'), object.start('worker')]);
  await until('both have timed out', async () => (await object.waiting({ kind: 'incident' })).length === 2);

  const patient = await (await isolate(t))({ models, concurrency: 1 });
  await Promise.all([patient.start('worker'), patient.start('worker')]);
  await patient.waiting();
  assert.equal((await patient.log()).length, 1);
});
