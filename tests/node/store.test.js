import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { catchMessage, circle, engineWith, line, memoryStore, service, slowHandler, task, user } from './support.js';

const wait = (id, text) =>
  `<intermediateCatchEvent id="${id}"><timerEventDefinition><timeDuration>${text}</timeDuration></timerEventDefinition></intermediateCatchEvent>`;
const keysOf = (changes) => changes.map(([key, value]) => (value === null ? `-${key}` : key));

test('a new engine goes on from the store, with its inbox, remembered ids and manual time', async (t) => {
  const store = memoryStore();
  const first = await engineWith(t, line('p', wait('w', 'PT10S'), catchMessage('paid')), { store, clock: 'manual' });
  const { id } = first.start('p');
  first.publish({ message: 'paid', id: 'm1', variables: { sum: 3 } });
  await first.advance('PT4S');
  await first.close();

  const second = await engineWith(t, [], { store, clock: 'manual' });
  assert.deepEqual([second.now, second.publish({ message: 'paid', id: 'm1' }).outcome], [4000, 'duplicate']);
  const { finished } = second.instance(id);
  await second.advance('PT6S');
  assert.deepEqual((await finished).variables, { sum: 3 });
});

test('a command writes only what it changed, however many other instances there are', async (t) => {
  const store = memoryStore();
  const engine = await engineWith(t, [line('p', user('a'), user('b')), line('quick', task('t'))], { store });
  for (let count = 0; count < 100; count++) engine.start('p');
  const written = async (command) => {
    await engine.flush();
    store.writes.length = 0;
    command();
    await engine.flush();
    return store.writes.map(keysOf);
  };
  const step = () => engine.complete(engine.instances()[0].waiting()[0].id);
  assert.deepEqual(await written(step), [['instance:1', 'engine']]);
  assert.deepEqual(await written(step), [['-instance:1', 'engine']]);
  assert.deepEqual(await written(() => engine.start('quick')), [['engine']]);
  assert.deepEqual(await written(() => engine.tick()), []);
  assert.deepEqual(await written(() => void engine.deploy(line('quick', task('t')))), []);
  assert.ok((await written(() => engine.undeploy('quick'))).flat().includes('-document:1:quick'));
});

test('a handler starts, and finished settles, only after the write that caused it', async (t) => {
  const gates = [];
  let holds = false;
  const store = memoryStore(new Map(), () => holds && new Promise((open) => gates.push(open)));
  const engine = await engineWith(t, line('p', service('s')), { store });
  await engine.flush();
  holds = true;
  const log = [];
  engine.handle('s', () => void log.push('handled'));
  void engine.start('p').finished.then(() => log.push('finished'));
  for (const expected of [[], ['handled']]) {
    await turn();
    assert.deepEqual([log, gates.length], [expected, 1]);
    gates.pop()();
  }
  await turn();
  assert.deepEqual(log, ['handled', 'finished']);
});

test('when the store fails at each write in turn, a new engine finishes what was acknowledged', async () => {
  const model = line('p', service('a'), wait('w', 'PT1M'), catchMessage('paid'), service('b'));
  for (let failAt = 1, failed = true; failed; failAt++) {
    const [records, jobs, errors, acknowledged] = [new Map(), new Map(), [], []];
    const handlers = {
      '*': async ({ id, instanceId, elementId }) => {
        assert.equal(jobs.get(`${instanceId} ${elementId}`) ?? id, id, 'a repeated job keeps its id');
        jobs.set(`${instanceId} ${elementId}`, id);
      },
    };
    const work = async (store) => {
      const engine = await createEngine({ store, handlers, clock: 'manual', onError: (error) => errors.push(error) });
      await engine.deploy(model);
      for (const id of ['one', 'two'].filter((id) => !acknowledged.includes(id))) {
        engine.start('p', {}, { id });
        await engine.flush();
        acknowledged.push(id);
      }
      for (const { id } of engine.instances()) engine.publish({ message: 'paid', instanceId: id, id });
      await engine.advance('PT2M');
      await engine.close();
    };
    const failing = memoryStore(records, (_, number) => {
      if (number === failAt) throw new Error('the disk is full');
    });
    failed = await work(failing).then(
      () => false,
      (error) => assert.equal(error.code, 'STORE_FAILED') ?? true,
    );
    await work(memoryStore(records));
    assert.deepEqual([...jobs.keys()].sort(), ['one a', 'one b', 'two a', 'two b']);
    assert.deepEqual(
      [errors.length, [...records.keys()].filter((key) => key.startsWith('instance'))],
      [Number(failed), []],
    );
    assert.ok(failed || failAt > 5);
  }
});

test('a failed write stops the engine, aborts handlers and rejects what waits', async (t) => {
  let fails = false;
  const store = memoryStore(new Map(), () => fails && Promise.reject(new Error('the disk is full')));
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, line('p', service('s')), { store, handlers: { s: handler }, onError: () => {} });
  const { finished } = engine.start('p');
  await engine.idle({ handlers: 'ignore' });
  fails = true;
  engine.start('p');
  const refusal = { code: 'STORE_FAILED', message: /disk is full/ };
  await Promise.all([finished, engine.flush(), engine.idle()].map((promise) => assert.rejects(promise, refusal)));
  assert.throws(() => engine.start('p'), refusal);
  assert.deepEqual(
    calls.map(({ job }) => job.signal.aborted),
    [true],
  );
});

test("loading runs nothing and sets no alarm; then a host's clock covers handlers, ready tracks and timers", async (t) => {
  const store = memoryStore();
  const first = await engineWith(t, [line('p', service('s'), wait('w', 'PT1H')), circle('busy', task('t'))], { store });
  first.start('p');
  await first.close();

  const [asked, { handler, calls }] = [[], slowHandler()];
  const clock = { now: () => 1000, wakeAt: (time) => asked.push(time) };
  const engine = await engineWith(t, [], { store, clock, handlers: { s: handler } });
  await engine.flush();
  await turn();
  assert.deepEqual([asked, calls], [[], []]);
  await engine.idle({ handlers: 'ignore' });
  calls[0].resolve();
  await engine.idle();
  engine.start('busy').cancel();
  await engine.idle();
  assert.deepEqual(asked, [31_000, 3_601_000, 1000, 3_601_000]);
});

test('on the system clock a loaded engine goes on by itself', async (t) => {
  const store = memoryStore();
  const first = await engineWith(t, line('p', service('s')), { store });
  const { id } = first.start('p');
  await first.close();
  const second = await engineWith(t, [], { store });
  second.handle('s', () => ({ done: true }));
  assert.deepEqual((await second.instance(id).finished).variables, { done: true });
});

test('a restore replaces the content of the store', async (t) => {
  const other = await engineWith(t, line('q', user('v')));
  other.start('q');
  const store = memoryStore();
  const engine = await engineWith(t, line('p', user('u')), { store });
  [1, 2].forEach(() => engine.start('p'));
  engine.publish({ message: 'early' });
  await engine.flush();
  await engine.restore(other.snapshot());
  assert.deepEqual([...store.records.keys()].sort(), ['document:1:q', 'engine', 'instance:1']);
  assert.deepEqual(
    (await engineWith(t, [], { store: memoryStore(new Map(store.records)) })).waiting(),
    other.waiting(),
  );
});

test('a store that cannot be read, or holds something else, is refused', async () => {
  const broken = { load: () => Promise.reject(new Error('locked')), write() {} };
  await assert.rejects(createEngine({ store: broken }), { code: 'STORE_FAILED', message: /locked/ });
  await assert.rejects(createEngine({ store: memoryStore(new Map([['mine', '1']])) }), { code: 'INVALID_SNAPSHOT' });
  await assert.rejects(createEngine({ store: memoryStore(new Map([['engine', '{"format":3}']])) }), {
    message: /upgrade/,
  });
  await assert.rejects(createEngine({ store: new Map() }), { code: 'INVALID_ARGUMENT' });
});

test('an instance with an id of its own is stored and saved, though nobody has looked at its wait', async (t) => {
  const store = memoryStore();
  const first = await engineWith(t, line('p', user('approve')), { store });
  first.start('p', {}, { id: 'order-17' });
  await first.flush();
  const snapshot = first.snapshot();

  const [loaded, restored] = [await engineWith(t, [], { store }), await engineWith(t, [])];
  await restored.restore(snapshot);
  const ids = [first, loaded, restored].map((engine) => engine.waiting()[0].id);
  assert.deepEqual(ids, [ids[0], ids[0], ids[0]]);
});

test('until the store knows that a timer has fired, the next wake-up is at most a lease ahead', async (t) => {
  let [now, asked, fails] = [0, null, false];
  const clock = { now: () => now, wakeAt: (time) => (asked = time), lease: 500 };
  const store = memoryStore(new Map(), () => fails && Promise.reject(new Error('the disk is full')));
  const options = { store, clock, onError: () => {} };
  const first = await engineWith(t, line('p', wait('soon', 'PT1S'), wait('late', 'P30D')), options);
  first.start('p');
  await first.idle();
  fails = true;
  for (const engine of [first, await engineWith(t, [], options)]) {
    now = asked;
    engine.tick();
    await assert.rejects(engine.flush(), { code: 'STORE_FAILED' });
    assert.equal(asked, now + 500);
  }
  await assert.rejects(createEngine({ clock: { ...clock, lease: 0 } }), { code: 'INVALID_ARGUMENT' });
});
