import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine, EngineError } from 'bpmn-wasm';
import { catchMessage, engineWith, flow, line, model, record, service, task, user } from './support.js';

test('an instance that needs nothing is complete when start returns', async (t) => {
  const engine = await engineWith(t, line('p', task('a')));
  const instance = engine.start('p', { n: 1 });
  assert.deepEqual([instance.processId, instance.status, instance.variables], ['p', 'completed', { n: 1 }]);
  assert.deepEqual(await instance.finished, { status: 'completed', variables: { n: 1 } });
  assert.equal(engine.instance(instance.id), undefined);
});

test('deploy takes text or bytes, and versions only what changed', async (t) => {
  const engine = await engineWith(t, []);
  const first = line('p', task('a'));
  assert.deepEqual(await engine.deploy(first), {
    processes: [{ id: 'p', version: 1, startEvents: [{ id: 'start', trigger: 'none' }] }],
    decisions: [],
    warnings: [],
  });
  assert.equal((await engine.deploy(Buffer.from(first))).processes[0].version, 1);
  assert.equal((await engine.deploy(line('p', user('a')))).processes[0].version, 2);
  assert.equal(engine.start('p', {}, { version: 1 }).status, 'completed');
  assert.equal(engine.start('p').status, 'active');

  assert.throws(() => engine.undeploy('p'), { code: 'IN_USE' });
  engine.undeploy('p', 1);
  assert.throws(() => engine.start('p', {}, { version: 1 }), { code: 'NOT_FOUND' });
});

test('a refused document gives an EngineError with positions, and the next deploy works', async (t) => {
  const engine = await engineWith(t, []);
  const refused = engine.deploy(model('p', task('a'), flow('a', 'nowhere')));
  const next = engine.deploy(line('q'));
  await assert.rejects(refused, (error) => {
    assert.ok(error instanceof EngineError);
    assert.deepEqual([error.code, error.elementId, error.diagnostics[0].line], ['INVALID_MODEL', 'a-nowhere', 3]);
    return true;
  });
  assert.equal((await next).processes[0].id, 'q');
});

test('a user task is listed, and completes with variables', async (t) => {
  const engine = await engineWith(t, line('p', user('review')));
  const instance = engine.start('p', { total: 5 });
  instance.setVariables({ note: 'urgent' });
  const [wait] = engine.waiting({ kind: 'user', elementId: 'review' });
  assert.deepEqual(instance.waiting(), [wait]);
  assert.deepEqual(engine.waiting({ kind: 'job' }), []);

  engine.complete(wait.id, { approved: true });
  assert.deepEqual((await instance.finished).variables, { total: 5, note: 'urgent', approved: true });
  assert.throws(() => engine.complete(wait.id), { code: 'NOT_FOUND' });
});

test('a message reaches the instance with its key, whether text or number', async (t) => {
  const engine = await engineWith(t, line('p', catchMessage('paid')));
  const [one, two] = ['1', 2].map((key) => engine.start('p', {}, { key }));
  assert.deepEqual(engine.publish({ message: 'paid', key: '2', variables: { by: 'card' } }), {
    outcome: 'delivered',
    instanceIds: [two.id],
  });
  assert.deepEqual([one.status, two.status, two.variables], ['active', 'completed', { by: 'card' }]);
  assert.deepEqual(engine.publish({ message: 'paid', key: 1 }).instanceIds, [one.id]);
});

test('a live instance has one handle', async (t) => {
  const engine = await engineWith(t, [line('p', user('a')), line('q', user('a'))]);
  const [p, q] = [engine.start('p'), engine.start('q')];
  assert.equal(engine.instance(p.id), p);
  assert.equal(engine.instances({ processId: 'q' })[0], q);
  assert.deepEqual([engine.instances().length, engine.stats().instances, engine.stats().waits], [2, 2, 2]);
});

test('an ended handle does not touch a new instance with its id', async (t) => {
  const engine = await engineWith(t, line('p', user('a')));
  const old = engine.start('p', { round: 1 }, { id: 'x' });
  assert.throws(() => engine.start('p', {}, { id: 'x' }), { code: 'ALREADY_EXISTS' });
  old.cancel();
  const fresh = engine.start('p', { round: 2 }, { id: 'x' });

  old.cancel();
  assert.throws(() => old.setVariables({ round: 3 }), { code: 'NOT_FOUND' });
  assert.deepEqual([old.status, old.variables, old.waiting()], ['terminated', { round: 1 }, []]);
  assert.deepEqual([fresh.status, fresh.variables], ['active', { round: 2 }]);
});

test('variables that come out are copies', async (t) => {
  const engine = await engineWith(t, line('p', user('a')));
  const instance = engine.start('p', { list: [1] });
  instance.variables.list.push(2);
  instance.cancel();
  instance.variables.list.push(3);
  (await instance.finished).variables.list.push(4);
  assert.deepEqual(instance.variables, { list: [1] });
});

test('a seed fixes ids, and without one engines differ', async (t) => {
  const firstId = async (options) => (await engineWith(t, line('p'), options)).start('p').id;
  const seed = Number.MAX_SAFE_INTEGER;
  assert.equal(await firstId({ seed }), await firstId({ seed }));
  assert.notEqual(await firstId(), await firstId());
});

test('the default seed is drawn only when an id is needed', async (t) => {
  const draws = t.mock.method(crypto, 'getRandomValues').mock;
  const engine = await engineWith(t, line('p'));
  assert.equal(draws.callCount(), 0);
  engine.start('p');
  engine.start('p');
  assert.equal(draws.callCount(), 1);
});

test('a manual clock moves only by advance, and events carry its time', async (t) => {
  const engine = await engineWith(t, line('p'), { clock: 'manual', now: Date.parse('2024-01-31') });
  const events = record(engine, { types: ['instance.started'] });
  await engine.advance('P1M');
  await engine.advance('P1DT1H0.5S');
  await engine.advance(250);
  engine.start('p');
  assert.equal(new Date(engine.now).toJSON(), '2024-03-01T01:00:00.750Z');
  assert.equal(events[0].time, engine.now);
  for (const bad of [-1, NaN, Infinity, 'P', 'PT', '10', 'PT1.2.3S', undefined]) {
    await assert.rejects(engine.advance(bad), { code: 'INVALID_ARGUMENT' }, String(bad));
  }
});

test('the system clock and a host clock are read at each call', async (t) => {
  let time = 1000;
  t.mock.method(Date, 'now', () => time);
  for (const clock of ['system', { now: () => time, wakeAt() {} }]) {
    const engine = await engineWith(t, line('p'), { clock });
    const events = record(engine, { types: ['instance.started'] });
    time += 7;
    engine.start('p');
    assert.deepEqual([events[0].time, engine.now], [time, time]);
    await assert.rejects(engine.advance(1), { code: 'INVALID_ARGUMENT' });
  }
});

test('after close every call gives CLOSED, and so does an instance that was waiting', async () => {
  const engine = await createEngine({ clock: 'manual' });
  await engine.deploy(line('p', service('a')));
  const [awaited, unasked] = [engine.start('p'), engine.start('p')];
  const snapshot = engine.snapshot();
  const pending = [awaited.finished, engine.deploy(line('q'))].map((one) => assert.rejects(one, { code: 'CLOSED' }));
  assert.deepEqual(await engine.close(), { unfinishedJobs: [] });
  await Promise.all(pending);

  for (const call of [
    () => engine.start('p'),
    () => engine.subscribe(() => {}),
    () => engine.handle('a', () => {}),
    () => engine.waiting(),
    () => engine.stats(),
    () => engine.tick(),
    () => engine.idle(),
    () => engine.advance(1),
    () => engine.restore(snapshot),
    () => engine.evaluate('1'),
    () => unasked.cancel(),
    () => unasked.finished,
  ]) {
    await assert.rejects(async () => call(), { code: 'CLOSED' }, String(call));
  }
  assert.deepEqual(await engine.close(), { unfinishedJobs: [] });
});
