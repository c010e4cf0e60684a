import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { BpmnError, EngineError } from 'bpmn-wasm';
import { engineWith, fork, line, record, service, slowHandler, timerCount, user } from './support.js';

const ONE_JOB = line('p', service('work'));

test('synchronous handlers finish within start, and idle waits for asynchronous ones', async (t) => {
  const engine = await engineWith(t, line('p', service('a'), service('b')));
  engine.handle('*', ({ variables }) => ({ n: variables.n + 1 }));
  assert.deepEqual(engine.start('p', { n: 0 }).variables, { n: 2 });

  engine.handle('*', ({ variables }) => setImmediate({ n: variables.n + 10 }));
  const instance = engine.start('p', { n: 0 });
  await engine.idle({ handlers: 'ignore' });
  assert.equal(instance.status, 'active');
  await engine.idle();
  assert.deepEqual([instance.status, instance.variables], ['completed', { n: 20 }]);
});

test('a copy of a job has its signal', async (t) => {
  const engine = await engineWith(t, ONE_JOB);
  let copy;
  engine.handle('*', (job) => setImmediate(void (copy = { ...job })));
  engine.start('p').cancel();
  assert.deepEqual([copy.elementId, copy.signal.aborted], ['work', true]);
});

test('a job tries its type, then its element id, then *', async (t) => {
  const groovy = '<scriptTask id="work" scriptFormat="groovy"><script>x</script></scriptTask>';
  const engine = await engineWith(t, line('p', groovy));
  const names = ['script:groovy', 'work', '*'];
  const stops = names.map((by) => engine.handle(by, ({ headers }) => ({ by, ...headers })));
  for (const by of names) {
    assert.deepEqual(engine.start('p').variables, { by, script: 'x' });
    stops.shift()();
  }
  assert.equal(engine.start('p').status, 'active');
});

test('removing a replaced handler leaves its successor', async (t) => {
  const engine = await engineWith(t, ONE_JOB);
  const stop = engine.handle('work', () => ({ by: 'old' }));
  engine.handle('work', () => ({ by: 'new' }));
  stop();
  assert.deepEqual(engine.start('p').variables, { by: 'new' });
});

test('a job waits for its handler, and is served once with the variables of that moment', async (t) => {
  const engine = await engineWith(t, fork('p', service('a'), service('b')));
  const instance = engine.start('p', { n: 1 });
  await engine.idle();
  instance.setVariables({ n: 2 });
  const { handler, calls } = slowHandler();
  for (const type of ['a', 'unrelated', '*', 'b']) engine.handle(type, handler);
  assert.deepEqual(
    calls.map(({ job }) => [job.id, job.elementId, job.attempt, job.variables.n, job.headers]),
    instance.waiting().map(({ id, elementId }) => [id, elementId, 1, 2, {}]),
  );
});

test('whatever a handler throws fails its instance, with no unhandled rejection', async (t) => {
  const engine = await engineWith(t, ONE_JOB);
  for (const [thrown, message] of [
    [new Error('no stock'), /no stock/],
    ['plain text', /plain text/],
    [undefined, /undefined/],
    [Object.create(null), /unknown error/],
  ]) {
    const thrower = () => {
      throw thrown;
    };
    for (const handler of [thrower, async () => thrower()]) {
      engine.handle('work', handler);
      const instance = engine.start('p');
      await setImmediate();
      assert.ok(instance.error instanceof EngineError);
      await assert.rejects(instance.finished, { code: 'JOB_FAILED', elementId: 'work', message });
    }
  }
});

test('a BpmnError passes its code, from a handler or from fail', async (t) => {
  const engine = await engineWith(t, [ONE_JOB, line('q', user('review'))]);
  const events = record(engine, { types: ['error.thrown'] });
  engine.handle('work', () => Promise.reject(new BpmnError('NO_STOCK', 'sold out')));
  await assert.rejects(engine.start('p').finished, { code: 'UNCAUGHT_ERROR', message: /NO_STOCK.*sold out/ });
  engine.fail(engine.start('q').waiting()[0].id, new BpmnError('DENIED'));
  assert.deepEqual(
    events.map(({ code }) => code),
    ['NO_STOCK', 'DENIED'],
  );
});

test('a result that cannot become variables fails the job and says why', async (t) => {
  const engine = await engineWith(t, ONE_JOB, { limits: { variableBytes: 100 } });
  for (const [result, message] of [
    [new Response(), /plain object.*Response/],
    [new (class Order {})(), /plain object.*Order/],
    [[1], /plain object.*Array/],
    [7, /plain object.*7/],
    [{ total: NaN }, /variables\.total/],
    [{ text: 'é'.repeat(60) }, /variableBytes/],
  ]) {
    for (const handler of [() => result, async () => result]) {
      engine.handle('work', handler);
      await assert.rejects(engine.start('p').finished, { code: 'JOB_FAILED', message });
    }
  }
  engine.handle('work', () => Promise.reject(new BpmnError('X', '', { n: 1n })));
  await assert.rejects(engine.start('p').finished, { code: 'JOB_FAILED', message: /variables\.n/ });
});

test('retry offers a failed job again under the same id', async (t) => {
  const engine = await engineWith(t, ONE_JOB, { onFault: 'incident' });
  const jobs = [];
  engine.handle('work', (job) => assert.ok(jobs.push(job) > 1));
  const instance = engine.start('p');
  engine.retry(engine.waiting({ kind: 'incident' })[0].id);
  assert.deepEqual([instance.status, jobs[1].id, jobs[1].attempt], ['completed', jobs[0].id, 2]);
});

test('cancel aborts the signal, read before or after, and a late result is ignored', async (t) => {
  const errors = [];
  const { handler, calls } = slowHandler();
  const options = { handlers: { '*': handler }, onError: (error) => errors.push(error) };
  const engine = await engineWith(t, fork('p', service('a'), service('b')), options);
  const instance = engine.start('p');
  const early = calls[0].job.signal;
  assert.equal(early.aborted, false);
  instance.cancel();
  assert.deepEqual([early.aborted, calls[1].job.signal.aborted], [true, true]);
  await engine.idle();

  calls[0].resolve({ late: true });
  calls[1].reject(new Error('late'));
  await setImmediate();
  assert.deepEqual([instance.status, instance.variables, errors], ['terminated', {}, []]);
});

test('a job that closes before its turn reaches no handler', async (t) => {
  const engine = await engineWith(t, fork('p', service('a'), service('b'), service('c')));
  const served = [];
  engine.subscribe(({ wait }) => wait.elementId === 'a' && engine.complete(wait.id), { types: ['wait.opened'] });
  engine.handle('*', ({ elementId, instanceId }) => {
    served.push(elementId);
    engine.instance(instanceId).cancel();
  });
  assert.deepEqual([engine.start('p').status, served], ['terminated', ['b']]);
});

test('a handler may complete its own job, and an abort listener may call the engine', async (t) => {
  const engine = await engineWith(t, [ONE_JOB, line('q', service('hang'))]);
  engine.handle('work', ({ id }) => (engine.complete(id, { by: 'call' }), { by: 'result' }));
  let started;
  engine.handle('hang', ({ signal }) => new Promise(() => (signal.onabort = () => (started = engine.start('p')))));
  engine.start('q').cancel();
  assert.deepEqual([started.status, started.variables], ['completed', { by: 'call' }]);
});

test('close aborts handlers, and reports those that outlast the timeout', async (t) => {
  const engine = await engineWith(t, fork('p', service('polite'), service('deaf')));
  const { handler, calls } = slowHandler();
  engine.handle('deaf', handler);
  engine.handle('polite', ({ signal }) => new Promise((resolve) => (signal.onabort = () => resolve())));
  engine.start('p');
  const idle = engine.idle();
  assert.deepEqual(await engine.close({ timeout: 5 }), { unfinishedJobs: [calls[0].job.id] });
  await idle;
});

test('close returns as soon as the handlers have, however long its timeout', async (t) => {
  const engine = await engineWith(t, ONE_JOB, { handlers: { work: () => new Promise((end) => setTimeout(end, 20)) } });
  const timers = timerCount();
  engine.start('p');
  assert.deepEqual(await engine.close({ timeout: 'P30D' }), { unfinishedJobs: [] });
  assert.equal(timerCount(), timers);
});

test("a failed instance's error has what the handler threw as its cause", async (t) => {
  const cause = new TypeError('boom');
  const engine = await engineWith(t, line('p', service('s')), { handlers: { s: () => Promise.reject(cause) } });
  const instance = engine.start('p', { n: 1 }, { id: 'one' });
  await assert.rejects(instance.finished, (error) => error.cause === cause);
  const error = { code: 'JOB_FAILED', message: 'boom' };
  const expected = { id: 'one', processId: 'p', status: 'failed', variables: { n: 1 }, error };
  assert.deepEqual(JSON.parse(JSON.stringify(instance)), expected);
});

test("a handler's exception is the cause for its instance and the callers, and for no other instance", async (t) => {
  let now = 0;
  const timer = `<intermediateCatchEvent id="w"><timerEventDefinition><timeDuration>PT1S</timeDuration>
    </timerEventDefinition></intermediateCatchEvent>`;
  const documents = [
    line('child', service('s')),
    line('parent', '<callActivity id="call" calledElement="child"/>'),
    line('other', timer, '<scriptTask id="x"><script>throw new Error("boom")</script></scriptTask>'),
  ];
  const engine = await engineWith(t, documents, { clock: { now: () => now, wakeAt() {} } });
  const [parent, other] = [engine.start('parent'), engine.start('other')];
  const [child] = engine.instances({ processId: 'child' });
  const [{ id }] = child.waiting();
  const cause = new Error('boom');
  // The timer fires within the call that fails the job, and its instance fails with the same words.
  now = 1000;
  engine.fail(id, cause);
  assert.match(other.error.message, /boom/);
  assert.deepEqual([child.error.cause, parent.error.cause, other.error.cause], [cause, cause, undefined]);
  assert.deepEqual(child.error.details, { jobId: id });
});
