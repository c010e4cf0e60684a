import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { engineWith, line, memoryStore, model, service, slowHandler, timerCount } from './support.js';

const ONE_JOB = line('p', service('work'));
const IGNORE = { handlers: 'ignore' };
const started = (calls) => calls.map(({ job }) => job.instanceId).join(' ');
const startAll = (engine, ids) => ids.split(' ').map((id) => engine.start('p', {}, { id }));
const isTimeout = (error) => error.code === 'JOB_TIMED_OUT';

test('at most so many jobs run at once, oldest first, and a job that closes in the queue never starts', async (t) => {
  for (const store of [undefined, memoryStore()]) {
    const { handler, calls } = slowHandler();
    const engine = await engineWith(t, ONE_JOB, { store, handlers: { work: { handler, concurrency: 2 } } });
    const [, , c, d] = startAll(engine, 'a b c d e f');
    await engine.idle(IGNORE);
    assert.equal(started(calls), 'a b');
    c.cancel();
    engine.complete(d.waiting()[0].id);
    calls[1].reject(new Error('no stock'));
    await turn();
    assert.equal(started(calls), 'a b e');
    calls[0].resolve();
    await turn();
    assert.equal(started(calls), 'a b e f');
  }
});

test('the queue stays in order while jobs leave it from anywhere', async (t) => {
  const [engine, served] = [await engineWith(t, ONE_JOB), []];
  engine.handle('work', async ({ variables }) => void served.push(variables.n), { concurrency: 1 });
  const numbers = Array.from({ length: 3000 }, (_, n) => n);
  const instances = numbers.map((n) => engine.start('p', { n }));
  for (const step of numbers.slice(1, 1500)) instances[(step * 7919) % 3000].cancel();
  const expected = numbers.filter((n) => instances[n].status === 'active');
  await engine.idle();
  assert.deepEqual(served, expected);
});

test('a queued job that the last result cancels never starts', async (t) => {
  const first = `<serviceTask id="work"><multiInstanceLoopCharacteristics><loopCardinality>5</loopCardinality>
    <completionCondition>true</completionCondition></multiInstanceLoopCharacteristics></serviceTask>`;
  const [engine, handler] = [await engineWith(t, line('p', first)), t.mock.fn(async () => {})];
  engine.handle('work', handler, { concurrency: 1 });
  await engine.start('p').finished;
  await engine.idle();
  assert.equal(handler.mock.callCount(), 1);
});

test('a cancelled handler keeps its place until it returns or times out', async (t) => {
  const [engine, { handler, calls }] = [await engineWith(t, ONE_JOB, { clock: 'manual' }), slowHandler()];
  engine.handle('work', handler, { concurrency: 1, timeout: 100 });
  const [a, b] = startAll(engine, 'a b c');
  a.cancel();
  await engine.advance(99, IGNORE);
  assert.equal(started(calls), 'a');
  await engine.advance(1, IGNORE);
  b.cancel();
  assert.equal(started(calls), 'a b');
  calls[1].resolve();
  await turn();
  assert.equal(started(calls), 'a b c');
});

test('queued jobs follow a change of handlers, and the calls of a replaced handler still count', async (t) => {
  const [engine, old, next] = [await engineWith(t, ONE_JOB), slowHandler(), slowHandler()];
  engine.handle('*', old.handler, { concurrency: 1 });
  startAll(engine, 'a b c d e');
  const remove = engine.handle('*', next.handler, { concurrency: 2 });
  assert.equal(started(next.calls), 'b');
  const removeSpecific = engine.handle('work', next.handler, { concurrency: 1 });
  assert.equal(started(next.calls), 'b c');
  remove();
  removeSpecific();
  for (const { resolve } of [...old.calls, ...next.calls]) resolve();
  await engine.idle();
  engine.handle('work', next.handler);
  assert.deepEqual([started(old.calls), started(next.calls)], ['a', 'b c d e']);
});

test('a timeout counts from the start of the handler, aborts it, frees its place and fails the attempt', async (t) => {
  const [engine, { handler, calls }] = [await engineWith(t, ONE_JOB, { clock: 'manual' }), slowHandler()];
  engine.handle('work', handler, { concurrency: 1, timeout: 'PT10S' });
  const [a, b] = startAll(engine, 'a b');
  await engine.advance(19_999, IGNORE);
  const { id, signal } = calls[0].job;
  assert.deepEqual([signal.reason.code, signal.reason.details], ['JOB_TIMED_OUT', { jobId: id }]);
  assert.deepEqual([a.status, a.error.cause, b.status], ['failed', signal.reason, 'active']);
  for (const { resolve } of calls) resolve({ late: true });
  await engine.advance('PT1M');
  assert.deepEqual([a.variables, b.status, calls[1].job.signal.aborted], [{}, 'completed', false]);
});

test('a timed-out attempt is retried, its late result is ignored, and the last is caught', async (t) => {
  const document = model(
    'p',
    '<serviceTask id="work" xmlns:bw="urn:bpmn-wasm:1" bw:retries="2"/>',
    '<boundaryEvent id="caught" attachedToRef="work"><errorEventDefinition/></boundaryEvent>',
  );
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, document, { clock: 'manual', handlers: { work: { handler, timeout: 500 } } });
  const instance = engine.start('p');
  await engine.advance(1500, IGNORE);
  calls[0].resolve();
  await engine.advance(499, IGNORE);
  assert.deepEqual([instance.status, calls.map(({ job }) => job.attempt)], ['active', [1, 2]]);
  await engine.advance(1, IGNORE);
  assert.equal(instance.status, 'completed');
});

test('on the system clock a timeout fires by itself, and leaves no timer behind', async (t) => {
  const [engine, timers] = [await engineWith(t, [ONE_JOB, line('q', service('quick'))]), timerCount()];
  engine.handle('quick', () => turn(), { timeout: 'P60D' });
  engine.handle('work', () => new Promise(() => {}), { timeout: 5, concurrency: 1 });
  const quick = engine.start('q');
  const instances = startAll(engine, 'a b');
  await engine.idle();
  assert.deepEqual([quick.status, ...instances.map(({ error }) => isTimeout(error.cause))], ['completed', true, true]);
  assert.equal(timerCount(), timers);
  engine.handle('work', () => new Promise(() => {}), { timeout: 'PT1H' });
  engine.start('p');
  await engine.close();
  assert.equal(timerCount(), timers);
});

test("a host's clock is asked to wake the engine at the deadline", async (t) => {
  for (const store of [undefined, memoryStore()]) {
    let [now, asked] = [0, null];
    const clock = { now: () => now, wakeAt: (time) => (asked = time) };
    const handlers = { work: { handler: () => new Promise(() => {}), timeout: 700 } };
    const engine = await engineWith(t, ONE_JOB, { store, clock, handlers });
    const instance = engine.start('p');
    await engine.idle(IGNORE);
    for (now of [699, 700]) {
      assert.deepEqual([asked, instance.status], [700, 'active']);
      asked = null;
      engine.tick();
      await engine.idle(IGNORE);
    }
    assert.deepEqual([asked, isTimeout(instance.error.cause)], [null, true]);
  }
});

test('a timeout ends a drain that waits for a hung handler', async (t) => {
  const handlers = { work: { handler: () => new Promise(() => {}), timeout: 5 } };
  const engine = await engineWith(t, ONE_JOB, { handlers });
  const instance = engine.start('p');
  assert.deepEqual([await engine.drain(), instance.status], [{ unfinishedJobs: [] }, 'failed']);
});

test('wrong options of a handler are refused by name', async (t) => {
  const [engine, handler] = [await engineWith(t, ONE_JOB), () => {}];
  for (const options of [{ concurrency: 0 }, { concurrency: 1.5 }, { timeout: 0 }, { timeout: 'soon' }, { limit: 1 }]) {
    const refusal = (prefix) => ({ code: 'INVALID_ARGUMENT', details: { option: prefix + Object.keys(options)[0] } });
    assert.throws(() => engine.handle('work', handler, options), refusal('options.'));
    await assert.rejects(createEngine({ handlers: { a: { handler, ...options } } }), refusal('options.handlers.a.'));
  }
  await assert.rejects(createEngine({ handlers: { a: {} } }), { details: { option: 'options.handlers.a.handler' } });
  assert.equal(engine.start('p').status, 'active');
});
