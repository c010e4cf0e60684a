import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'bpmn-wasm';
import { everyHistory } from '../durable/history-contract.js';
import { engineWith, line, memoryStore, record, service, task, timerCount, user } from './support.js';

for (const [name, check] of Object.entries(everyHistory)) {
  test(`in memory a history ${name}`, () => check({ open: () => undefined, createEngine }));
}

test('a store that cannot keep a history is refused, and so are wrong settings', async () => {
  const refusal = (option) => ({ code: 'INVALID_ARGUMENT', details: { option } });
  await assert.rejects(createEngine({ store: memoryStore(), history: true }), {
    ...refusal('options.history'),
    message: /findHistory/,
  });
  await assert.rejects(createEngine({ history: 'yes' }), refusal('options.history'));
  await assert.rejects(createEngine({ history: { keep: 'long' } }), refusal('options.history.keep'));
});

test('a full memory drops the instances that ended first, and keeps the live ones', async (t) => {
  const engine = await engineWith(t, [line('p', task('t')), line('q', user('u'))], {
    history: { memoryBytes: 200_000 },
  });
  engine.start('q', {}, { id: 'live' });
  for (let number = 0; number < 500; number++) engine.start('p', {}, { id: `${number}` });
  const { items } = await engine.find({ status: 'completed', limit: 500 });
  assert.ok(items.length > 10 && items.length < 100);
  assert.deepEqual(
    items.map(({ id }) => id),
    items.map((_, at) => `${499 - at}`),
  );
  assert.equal((await engine.inspect('live')).events[0].type, 'instance.started');
});

test('what a listener or a reader changes does not reach the history', async (t) => {
  const engine = await engineWith(t, line('p', task('t')), { history: true });
  engine.subscribe((event) => (event.variables.n = 2), { types: ['instance.started'] });
  const { id } = engine.start('p', { n: 1 });
  (await engine.find()).items[0].status = 'failed';
  (await engine.inspect(id)).variables.n = 3;
  const { status, variables, events } = await engine.inspect(id);
  assert.deepEqual([status, variables, events[0].variables], ['completed', { n: 1 }, { n: 1 }]);
});

test('a failed instance keeps its error, and each attempt its causes', async (t) => {
  const cause = Object.assign(new Error('refused'), { code: 'ECONNREFUSED' });
  const handlers = { s: () => Promise.reject(new TypeError('fetch failed', { cause })) };
  const engine = await engineWith(t, line('p', service('s')), { history: true, handlers });
  const heard = record(engine);
  const { id } = engine.start('p');
  await engine.idle();
  const { status, error, events } = await engine.inspect(id);
  assert.deepEqual([status, error.code, events], ['failed', 'JOB_FAILED', heard]);
  assert.deepEqual(events.find(({ type }) => type === 'job.failed').causes, [
    { name: 'TypeError', message: 'fetch failed' },
    { name: 'Error', code: 'ECONNREFUSED', message: 'refused' },
  ]);
});

test("expiry asks a host's clock for a wake-up, and keeps no process alive", async (t) => {
  let wake;
  const clock = { now: () => 0, wakeAt: (time) => (wake = time) };
  const before = timerCount();
  for (const options of [{ clock }, {}]) {
    const engine = await engineWith(t, line('p', task('t')), { ...options, history: { keep: 'PT1H' } });
    engine.start('p');
    await engine.idle();
  }
  assert.deepEqual([wake, timerCount()], [3_660_000, before]);
});
