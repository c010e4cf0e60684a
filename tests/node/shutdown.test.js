import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { catchMessage, engineWith, fork, line, memoryStore, service, slowHandler, timerCount } from './support.js';

const TWO_JOBS = line('p', service('a'), service('b'));

/** Its `log` has an entry for the end of each write, and for each close. */
function closableStore(before) {
  const [store, log] = [memoryStore(new Map(), before), []];
  const write = (changes) => store.write(changes).finally(() => log.push('write'));
  return { ...store, log, write, close: () => void log.push('close') };
}

function assertClosedOnceAtTheEnd({ log }) {
  assert.deepEqual(log.slice(log.indexOf('close')), ['close']);
}

test('drain stores the results of running handlers, and leaves all other jobs to the next engine', async (t) => {
  const [store, { handler, calls }] = [closableStore(), slowHandler()];
  const engine = await engineWith(t, TWO_JOBS, { store, handlers: { '*': { handler, concurrency: 1 } } });
  for (const id of ['running', 'queued']) engine.start('p', {}, { id });
  await engine.idle({ handlers: 'ignore' });
  engine.start('p', {}, { id: 'unwritten' });
  const drained = engine.drain();
  engine.start('p', {}, { id: 'late' });
  engine.handle('a', handler);
  await turn();
  calls[0].resolve({ charged: true });
  assert.deepEqual([await drained, calls.length], [{ unfinishedJobs: [] }, 1]);
  assertClosedOnceAtTheEnd(store);
  assert.throws(() => engine.start('p'), { code: 'CLOSED' });

  const next = await engineWith(t, [], { store });
  assert.deepEqual(
    next.waiting().map(({ instanceId, elementId, variables }) => [instanceId, elementId, variables]),
    [
      ['queued', 'a', {}],
      ['unwritten', 'a', {}],
      ['late', 'a', {}],
      ['running', 'b', { charged: true }],
    ],
  );
});

test('no job repeats or is lost, wherever a drain falls', async () => {
  const [store, done] = [memoryStore(new Map(), () => turn()), []];
  const handler = async ({ id }) => {
    for (let pause = done.push(id) % 4; pause > 0; pause--) await turn();
  };
  for (let round = 0, left = true; left; round++) {
    const engine = await createEngine({ store, clock: 'manual', handlers: { '*': { handler, concurrency: 3 } } });
    await engine.deploy(TWO_JOBS);
    if (round < 10) for (let count = 0; count < 5; count++) engine.start('p');
    engine.tick();
    for (let pause = round % 7; pause > 0; pause--) await turn();
    left = round < 10 || engine.stats().instances > 0;
    assert.deepEqual(await engine.drain(), { unfinishedJobs: [] });
  }
  assert.deepEqual([done.length, new Set(done).size], [100, 100]);
});

test('during a drain a handler may publish, and complete its own job and go on', async (t) => {
  const engine = await engineWith(t, [line('p', service('s')), line('q', catchMessage('done'))]);
  engine.handle('s', async ({ id }) => {
    await turn();
    engine.complete(id);
    await turn();
    engine.publish({ message: 'done' });
  });
  const ends = [engine.start('p').finished, engine.start('q').finished];
  await engine.drain();
  for (const end of ends) assert.equal((await end).status, 'completed');
});

test('drain aborts and lists the handlers that outlast its timeout, and ignores those aborted before', async (t) => {
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, TWO_JOBS, { handlers: { a: handler } });
  engine.start('p').cancel();
  engine.start('p');
  assert.deepEqual(await engine.drain({ timeout: 5 }), { unfinishedJobs: [calls[1].job.id] });
  assert.equal(calls[1].job.signal.aborted, true);

  const other = await engineWith(t, TWO_JOBS, { handlers: { a: handler } });
  const [instance, timers] = [other.start('p'), timerCount()];
  const drained = other.drain();
  instance.cancel();
  assert.deepEqual([await drained, timerCount()], [{ unfinishedJobs: [] }, timers]);
});

test('close cuts a drain short', async (t) => {
  const [store, { handler, calls }] = [closableStore(), slowHandler()];
  const engine = await engineWith(t, TWO_JOBS, { store, handlers: { a: handler } });
  engine.start('p');
  await engine.idle({ handlers: 'ignore' });
  const result = { unfinishedJobs: [calls[0].job.id] };
  assert.deepEqual(await Promise.all([engine.drain(), engine.close()]), [result, result]);
  assertClosedOnceAtTheEnd(store);
});

test("a drain leaves a host's clock a wake-up for the jobs that it kept back", async (t) => {
  let asked;
  const clock = { now: () => 0, wakeAt: (time) => (asked = time) };
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, fork('p', service('a'), service('b')), { store: memoryStore(), clock });
  engine.handle('*', handler, { concurrency: 1 });
  const instance = engine.start('p');
  await engine.idle({ handlers: 'ignore' });
  const drained = engine.drain();
  engine.complete(instance.waiting()[0].id);
  await engine.idle();
  calls[0].resolve();
  await drained;
  assert.equal(asked, 30_000);
});

test('a write that fails rejects the drain, and the store is closed', async (t) => {
  let fails = false;
  const store = closableStore(() => fails && Promise.reject(new Error('the disk is full')));
  const [errors, { handler, calls }] = [[], slowHandler()];
  const engine = await engineWith(t, TWO_JOBS, { store, handlers: { a: handler }, onError: (e) => errors.push(e) });
  [1, 2].forEach(() => engine.start('p'));
  await engine.idle({ handlers: 'ignore' });
  const drained = engine.drain();
  fails = true;
  calls[0].resolve();
  await assert.rejects(drained, { code: 'STORE_FAILED' });
  await engine.close();
  assert.equal(errors.length, 1);
  assertClosedOnceAtTheEnd(store);
});

test('the store is closed when createEngine fails after calling load', async () => {
  for (const load of [() => [['mine', '1']], () => Promise.reject(new Error('locked'))]) {
    const store = { ...closableStore(), load };
    await assert.rejects(createEngine({ store }));
    assert.deepEqual(store.log, ['close']);
  }
});

test('close rejects if the store cannot be closed', async () => {
  const engine = await createEngine({ store: { ...memoryStore(), close: () => Promise.reject(new Error('gone')) } });
  await assert.rejects(engine.close(), { code: 'STORE_FAILED', message: /closed: gone/ });
});

test('with a timeout, close and drain reject on a write that hangs; the store is closed if it ends', async () => {
  const hang = async (call) => {
    let end;
    const store = closableStore(() => new Promise((resolve) => (end = resolve)));
    const engine = await createEngine({ store });
    await engine.deploy(TWO_JOBS);
    await turn();
    engine.start('p');
    await assert.rejects(engine[call]({ timeout: 1 }), { code: 'STORE_FAILED' });
    await assert.rejects(engine.close(), { code: 'STORE_FAILED' });
    assert.deepEqual(store.log, []);
    end();
    await turn();
    assert.deepEqual(store.log, ['write', 'close']);
  };
  await Promise.all(['close', 'drain'].map(hang));
});

test('a timeout of 0 leaves a healthy store the time to write', async (t) => {
  const store = memoryStore(new Map(), () => turn());
  const engine = await engineWith(t, TWO_JOBS, { store });
  engine.start('p');
  await engine.close({ timeout: 0 });
  assert.equal((await engineWith(t, [], { store })).stats().instances, 1);
});
