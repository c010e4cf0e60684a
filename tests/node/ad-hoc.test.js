import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from 'bpmn-wasm/simulate';
import { adHoc, agent, engineWith, line, memoryStore, service, slowHandler, user } from './support.js';

const tools = line('p', agent('x', service('a'), service('b')));
const starting = (...ids) => ({ activate: ids.map((elementId) => ({ elementId, variables: { result: null } })) });

test('a handler that a newer result overtakes is aborted, and its answer is ignored', async (t) => {
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, tools, { handlers: { agent: handler } });
  const instance = engine.start('p');
  const settle = async (call, answer) => {
    calls[call].resolve(answer);
    await new Promise(setImmediate);
  };
  await settle(0, starting('a', 'b'));
  for (const { id, elementId } of instance.waiting()) engine.complete(id, { result: elementId });
  assert.deepEqual(
    calls.map(({ job }) => [job.signal.aborted, job.variables.results]),
    [
      [false, []],
      [true, ['a']],
      [false, ['a', 'b']],
    ],
  );
  await settle(1, { done: true, variables: { from: 'stale' } });
  await settle(2, { done: true, variables: { from: 'fresh' } });
  assert.deepEqual((await instance.finished).variables, { from: 'fresh', results: ['a', 'b'] });
});

test('an answer that names no element fails the attempt, and the next may mend it', async (t) => {
  const handlers = { agent: ({ attempt }) => starting(attempt < 3 ? 'invented' : 'a') };
  const engine = await engineWith(t, tools, { handlers, clock: 'manual' });
  const mended = engine.start('p');
  await engine.advance('PT1M');
  assert.deepEqual(
    mended.waiting().map(({ elementId }) => elementId),
    ['a'],
  );
  engine.handle('agent', () => starting('invented'));
  const failed = engine.start('p');
  await engine.advance('PT1M');
  assert.match(failed.error.message, /'x' cannot start 'invented'; expected one of a, b/);
});

test('a loop goes on in a new engine after each round, and asks nothing twice', async (t) => {
  const store = memoryStore();
  const asked = [];
  const handlers = {
    agent: ({ variables: { results } }) => (asked.push(results.length) > 20 ? { done: true } : starting('a')),
  };
  let engine = await engineWith(t, tools, { store, handlers });
  engine.start('p', {}, { id: 'one' });
  const results = Array.from({ length: 20 }, (_, round) => 'x'.repeat(round * 200));
  let instance;
  for (const result of results) {
    await engine.idle();
    await engine.close();
    engine = await engineWith(t, [], { store, handlers });
    instance = engine.instance('one');
    engine.complete(instance.waiting()[0].id, { result });
  }
  assert.deepEqual((await instance.finished).variables, { results });
  assert.deepEqual(asked, [...Array(21).keys()]);
  assert.deepEqual(
    [...store.records.keys()].filter((key) => !/^(engine|document)/.test(key)),
    [],
  );
});

test('each job has the whole collection as it was then, however many grow at once', async (t) => {
  const seen = [];
  const handlers = {
    agent({ variables }) {
      seen.push(variables);
      return variables.round === 15 ? { done: true } : { ...starting('a'), variables: { round: variables.round + 1 } };
    },
    a: ({ variables: { name, round } }) => ({ result: resultOf(name, round) }),
  };
  const resultOf = (name, round) => [name, round, 'ü"]'.repeat(200)];
  const engine = await engineWith(t, tools);
  const names = Array.from({ length: 12 }, (_, index) => `instance ${index}`);
  for (const group of [names.slice(0, 2), names.slice(2)]) {
    for (const name of group) engine.start('p', { name, round: 0 });
    const removers = Object.entries(handlers).map(([type, handler]) => engine.handle(type, handler));
    await engine.idle();
    for (const remove of removers) remove();
  }
  assert.equal(seen.length, 12 * 16);
  for (const { name, round, results } of seen) {
    assert.deepEqual(
      results,
      Array.from({ length: round }, (_, index) => resultOf(name, index + 1)),
    );
  }
});

test('activate starts an element, and checks its arguments', async (t) => {
  const engine = await engineWith(t, line('p', adHoc('x', '<adHoc/>', user('a'), user('b'))));
  const instance = engine.start('p');
  const [{ kind, elements, trackId }] = instance.waiting();
  assert.deepEqual([kind, elements], ['trigger', ['a', 'b']]);
  for (const wrong of [[1, 'a'], [instance.id], [instance.id, 'a', []], [instance.id, 'a', {}, { track: '1' }]]) {
    assert.throws(() => engine.activate(...wrong), { code: 'INVALID_ARGUMENT' });
  }
  assert.throws(() => engine.activate('nobody', 'a'), { code: 'NOT_FOUND' });
  engine.activate(instance.id, 'b', { n: 1 }, { trackId });
  const [wait] = instance.waiting();
  assert.deepEqual([wait.elementId, wait.variables.n], ['b', 1]);
  engine.complete(wait.id);
  assert.equal(instance.status, 'completed');
});

test('simulate plays the agent by the weights of the elements and of the sub-process', async () => {
  const report = await simulate(tools, { runs: 400, seed: 1, weights: { a: 3, b: 0, x: 1 } });
  assert.deepEqual(
    report.endings.map(({ kind }) => kind),
    ['completed'],
  );
  const { x, a, b } = report.visits;
  assert.deepEqual([x, b], [400, 0]);
  assert.ok(Math.abs(a / 400 - 3) < 0.6, `${a}`);
});
