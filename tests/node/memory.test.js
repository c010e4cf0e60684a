import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'bpmn-wasm';
import { circle, engineWith, line, model, flow, script, user } from './support.js';

const MIB = 2 ** 20;
const FULL = { code: 'LIMIT_EXCEEDED', details: { limit: 'memoryBytes' } };
const parked = line('p', user('first'), user('second'));

function mapStore(records = new Map()) {
  const write = (changes) =>
    changes.forEach(([key, text]) => (text === null ? records.delete(key) : records.set(key, text)));
  return { load: () => records, write };
}

function fill(engine) {
  const started = [];
  assert.throws(() => {
    while (started.length < 1000) started.push(engine.start('p', { text: 'x'.repeat(100_000) }));
  }, FULL);
  return started;
}

function finishAll(engine) {
  for (let round = 0; round < 2; round++) for (const { id } of engine.waiting()) engine.complete(id, { done: true });
  assert.equal(engine.stats().instances, 0);
}

test('a full engine refuses new work, finishes what it has, and then takes more', async (t) => {
  const engine = await engineWith(t, parked, { limits: { memoryBytes: 8 * MIB } });
  const started = fill(engine);
  assert.ok(started.length > 60 && started.length < 80, `${started.length} started`);
  assert.throws(() => engine.publish({ message: 'early', variables: { text: 'x'.repeat(100_000) } }), FULL);
  assert.throws(() => started[0].setVariables({ more: 'x'.repeat(2 * MIB) }), FULL);
  await assert.rejects(engine.deploy(line('other', user('u') + ' '.repeat(200_000))), FULL);
  await engine.deploy(parked);
  finishAll(engine);
  assert.ok(fill(engine).length >= started.length - 2);
});

test('a token that keeps adding meets a fault, and its neighbours go on', async (t) => {
  const hoarding = circle('hoard', script('add', "execution.setVariable('v' + n++, 'x'.repeat(50000) + n)"));
  const forking = model(
    'fork',
    '<startEvent id="s"/><task id="t"/>',
    user('u'),
    flow('s', 't'),
    flow('t', 't'),
    flow('t', 'u'),
  );
  const engine = await engineWith(t, [parked, hoarding, forking], { limits: { memoryBytes: 4 * MIB } });
  engine.start('p');
  for (const process of ['hoard', 'fork']) await assert.rejects(engine.start(process, { n: 0 }).finished, FULL);
  finishAll(engine);
});

test('a result that finds no room is a fault, which is not retried and which no event catches', async (t) => {
  const catchAll = '<boundaryEvent id="any" attachedToRef="charge"><errorEventDefinition/></boundaryEvent>';
  const charging = model('charging', '<serviceTask id="charge" xmlns:bw="urn:bpmn-wasm:1" bw:retries="3"/>', catchAll);
  const engine = await engineWith(t, [parked, charging], { onFault: 'incident', limits: { memoryBytes: 4 * MIB } });
  const instance = engine.start('charging');
  const others = fill(engine);
  engine.handle('charge', () => ({ receipt: 'x'.repeat(MIB) }));
  const [{ id, error }] = engine.waiting({ kind: 'incident' });
  assert.deepEqual([error.code, error.details.limit], ['LIMIT_EXCEEDED', 'memoryBytes']);
  for (const other of others) other.cancel();
  engine.retry(id);
  assert.equal((await instance.finished).variables.receipt.length, MIB);
});

test('long texts that are not ASCII leave no gaps in the memory', async (t) => {
  const engine = await engineWith(t, parked);
  for (let count = 0; count < 30; count++) engine.start('p', { text: `ü${'x'.repeat(MIB)}` });
  assert.ok(engine.stats().memoryBytes < 48 * MIB);
});

test('a store opens and finishes under the limit that filled it, and under a lower one', async (t) => {
  const records = new Map();
  const first = await engineWith(t, parked, { store: mapStore(records), limits: { memoryBytes: 8 * MIB } });
  const { length } = fill(first);
  await first.close();
  for (const memoryBytes of [8 * MIB, MIB]) {
    const engine = await engineWith(t, parked, { store: mapStore(new Map(records)), limits: { memoryBytes } });
    assert.equal(engine.stats().instances, length);
    finishAll(engine);
  }
});

test('variables take less than twice their JSON, live and loaded', async (t) => {
  const rows = Array.from({ length: 5000 }, (_, id) => ({ id, sku: `a${id}`, tags: [1, 2] }));
  const store = mapStore();
  const live = await engineWith(t, parked, { store });
  for (let count = 0; count < 60; count++) live.start('p', { rows });
  await live.flush();
  for (const engine of [live, await engineWith(t, [], { store })]) {
    assert.ok(engine.stats().memoryBytes < 2 * 60 * JSON.stringify(rows).length);
  }
});

test('a damaged instance goes to onError, and the others run', async () => {
  const records = new Map();
  const first = await createEngine({ store: mapStore(records) });
  await first.deploy(parked);
  for (const id of ['a', 'b']) first.start('p', {}, { id });
  await first.close();
  records.set('instance:2', records.get('instance:2').slice(0, 50));
  const damaged = { code: 'INVALID_SNAPSHOT', details: { instanceId: 'b', record: 'instance:2' } };
  await assert.rejects(createEngine({ store: mapStore(records) }), damaged);

  const errors = [];
  const engine = await createEngine({
    store: mapStore(records),
    onDamaged: 'setAside',
    onError: (error) => errors.push(error),
  });
  assert.deepEqual(
    errors.map(({ code, details }) => ({ code, details })),
    [damaged],
  );
  finishAll(engine);
  await engine.close();
  assert.ok(records.has('instance:2') && !records.has('instance:1'));
});
