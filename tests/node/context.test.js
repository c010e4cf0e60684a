// A handler sees the `AsyncLocalStorage` context of its own caller or of `createEngine`, and never another's.
import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { engineWith, line, memoryStore, service, user } from './support.js';

const tenants = new AsyncLocalStorage();
const TWO_JOBS = line('p', service('a'), service('b'));
const IDLE = line('idle', user('u'));
const wait = (text) =>
  `<intermediateCatchEvent id="w"><timerEventDefinition><timeDuration>${text}</timeDuration></timerEventDefinition></intermediateCatchEvent>`;

/** `seen` gets "instance:context" for each call of `handler`. */
async function setUp(t, documents, options) {
  const engine = await tenants.run('engine', () => engineWith(t, documents, options));
  const seen = [];
  const note = ({ instanceId }) => void seen.push(`${instanceId}:${tenants.getStore()}`);
  const start = (id, processId = 'p') => tenants.run(id, () => engine.start(processId, {}, { id }));
  return { engine, seen, note, start };
}

test("each job has its caller's context, with or without a store and a queue", async (t) => {
  for (const hasStore of [false, true]) {
    for (const concurrency of [undefined, 1]) {
      for (const pause of [() => {}, turn]) {
        const { engine, seen, note, start } = await setUp(t, TWO_JOBS, { store: hasStore ? memoryStore() : undefined });
        engine.handle('*', (job) => pause(note(job)), { concurrency });
        for (const id of ['x', 'y', 'z']) start(id);
        await engine.idle();
        assert.deepEqual(seen.sort(), ['x:x', 'x:x', 'y:y', 'y:y', 'z:z', 'z:z']);
      }
    }
  }
});

test("the store's writes have the engine's context", async (t) => {
  const contexts = new Set();
  const store = memoryStore(new Map(), () => void contexts.add(tenants.getStore()));
  const { engine, start } = await setUp(t, TWO_JOBS, { store });
  await engine.flush();
  start('x');
  await engine.flush();
  assert.deepEqual([...contexts], ['engine']);
});

test('a call from a listener or handler is a caller of its own', async (t) => {
  const { engine, seen, note, start } = await setUp(t, [TWO_JOBS, line('outer', service('spawn'), service('a'))]);
  engine.handle('*', note);
  engine.handle('spawn', () => void start('y'));
  engine.subscribe(() => start('z'), { types: ['instance.started'], instanceId: 'x' });
  start('x', 'outer');
  assert.deepEqual(seen.sort(), ['x:x', 'y:y', 'y:y', 'z:z', 'z:z']);
});

test("a job after a timer has the engine's context, whoever's call fires the timer", async (t) => {
  let now = 0;
  const clock = { now: () => now, wakeAt() {} };
  const hosted = await setUp(t, [line('p', wait('PT1S'), service('a')), IDLE], { clock });
  hosted.engine.handle('a', hosted.note);
  hosted.start('x');
  now = 1000;
  hosted.start('y', 'idle');
  assert.deepEqual(hosted.seen, ['x:engine']);

  const { engine, seen, note, start } = await setUp(t, line('p', wait('PT0.02S'), service('a')));
  engine.handle('a', note);
  await Promise.all([start('x').finished, start('y').finished]);
  assert.deepEqual(seen, ['x:engine', 'y:engine']);
});

test('a job after a spent budget does not get the context of the call that goes on with it', async (t) => {
  const long = `<task id="t"><multiInstanceLoopCharacteristics isSequential="true">
    <loopCardinality>150000</loopCardinality></multiInstanceLoopCharacteristics></task>`;
  const { engine, seen, note, start } = await setUp(t, [line('p', long, service('a')), IDLE]);
  engine.handle('a', note);
  const instance = start('x');
  assert.deepEqual(seen, []);
  for (let count = 0; instance.status === 'active'; count++) start(`y${count}`, 'idle');
  assert.deepEqual(seen, ['x:engine']);
});

test("jobs that a later handle, a restore or a loaded store offers have the engine's context", async (t) => {
  const [store, model] = [memoryStore(), [line('p', service('a')), IDLE]];
  const first = await setUp(t, model, { store });
  first.start('x');
  const snapshot = first.engine.snapshot();
  await first.engine.close();

  const loaded = await setUp(t, [], { store, clock: 'manual' });
  loaded.engine.handle('a', loaded.note);
  loaded.start('y', 'idle');
  await loaded.engine.idle();
  assert.deepEqual(loaded.seen, ['x:engine']);

  const { engine, seen, note, start } = await setUp(t, model);
  start('z');
  tenants.run('y', () => engine.handle('a', note));
  await tenants.run('y', () => engine.restore(snapshot));
  assert.deepEqual(seen, ['z:engine', 'x:engine']);
});

test('what a handler enters with enterWith reaches no other instance', async (t) => {
  const { engine, seen, note, start } = await setUp(t, line('p', service('a')));
  for (const id of ['x', 'y']) start(id);
  engine.handle('a', (job) => tenants.enterWith(note(job) ?? job.instanceId));
  assert.deepEqual(seen, ['x:engine', 'y:engine']);
});

test('the job after a timeout keeps the context of the job that timed out', async (t) => {
  const caught = `<boundaryEvent id="e" attachedToRef="hang"><errorEventDefinition/></boundaryEvent>
    <sequenceFlow id="f" sourceRef="e" targetRef="a"/><serviceTask id="a"/></process>`;
  const model = line('p', service('hang')).replace('</process>', caught);
  const { engine, seen, note, start } = await setUp(t, model, { clock: 'manual' });
  engine.handle('a', note);
  engine.handle('hang', () => new Promise(() => {}), { timeout: 1 });
  start('x');
  await tenants.run('y', () => engine.advance(1, { handlers: 'ignore' }));
  assert.deepEqual(seen, ['x:x']);
});
