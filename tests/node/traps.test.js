// The engine's module really traps here, because its memory may not grow as far as it needs.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { createEngine } from 'bpmn-wasm';
import { engineWith, fork, line, memoryStore, service, slowHandler, timerCount, user } from './support.js';

const MEMORY_SECTION = 5;

function readNumber(bytes, at) {
  let value = 0;
  for (let shift = 0; ; shift += 7) {
    value += (bytes[at] & 127) * 2 ** shift;
    if (bytes[at++] < 128) return [value, at];
  }
}

/** A copy of the module whose memory can grow by at most 16 MiB. */
function smallModule() {
  const bytes = readFileSync(new URL(import.meta.resolve('bpmn-wasm/engine.wasm')));
  const threeBytes = (value) => [(value & 127) | 128, ((value >> 7) & 127) | 128, value >> 14];
  for (let at = 8; ;) {
    const [size, body] = readNumber(bytes, at + 1);
    if (bytes[at] === MEMORY_SECTION) {
      const [pages] = readNumber(bytes, body + 2);
      const section = [MEMORY_SECTION, 8, 1, 1, ...threeBytes(pages), ...threeBytes(pages + 256)];
      const parts = [bytes.subarray(0, at), Buffer.from(section), bytes.subarray(body + size)];
      return new WebAssembly.Module(Buffer.concat(parts));
    }
    at = body + size;
  }
}

const wasm = { engine: smallModule() };
const limits = { variableBytes: 2 ** 30, documentBytes: 2 ** 30, tracksPerInstance: 2 ** 30 };
const FAILED = { name: 'EngineError', code: 'ENGINE_FAILED' };
const HUGE = 'x'.repeat(20 * 2 ** 20);

const wait = (text) =>
  `<intermediateCatchEvent id="w"><timerEventDefinition><timeDuration>${text}</timeDuration></timerEventDefinition></intermediateCatchEvent>`;
/** Its iterations fill the memory while the tokens move, and not within the command. */
const MANY = `<userTask id="many"><multiInstanceLoopCharacteristics><loopCardinality>1000000</loopCardinality></multiInstanceLoopCharacteristics></userTask>`;
const MODELS = [
  fork('neighbour', service('slow'), wait('P1D')),
  line('holder', user('u')),
  line('wide', MANY),
  line('timed', wait('PT0.001S'), MANY),
  line('answered', service('huge')),
];

const TRAPS = {
  'a start': (engine) => assert.throws(() => engine.start('holder', { HUGE }), FAILED),
  'a deploy': (engine) => assert.rejects(engine.deploy(HUGE), FAILED),
  'a run': (engine) =>
    assert.rejects(async () => {
      engine.start('wide');
      await engine.idle();
    }, FAILED),
  'the alarm': (engine) => void engine.start('timed'),
  "a handler's result": (engine) => void engine.start('answered'),
  'a listener': (engine) => {
    engine.subscribe(() => engine.start('holder', { HUGE }), { types: ['instance.started'] });
    engine.start('holder');
  },
  // Writing a text takes more memory than receiving it, so the growing texts first fail there.
  'a write': (engine) =>
    assert.rejects(async () => {
      for (let length = 2 ** 20; ; length *= 1.25) {
        engine.start('holder', { text: 'x'.repeat(length) });
        await engine.flush();
      }
    }, FAILED),
};

for (const [place, trap] of Object.entries(TRAPS)) {
  test(`a trap in ${place} stops the engine, and the store opens again`, async (t) => {
    const [errors, timers, { handler, calls }] = [[], timerCount(), slowHandler()];
    const store = { ...memoryStore(), close: t.mock.fn() };
    const handlers = { slow: handler, huge: async () => ({ HUGE }) };
    const engine = await engineWith(t, MODELS, { wasm, limits, store, handlers, onError: (e) => errors.push(e) });
    const neighbour = engine.start('neighbour');
    await engine.idle({ handlers: 'ignore' });
    const pending = assert.rejects(neighbour.finished, FAILED);

    await trap(engine);
    await pending;
    const writes = store.writes.length;
    for (const call of ['stats', 'waiting', 'snapshot', 'instances', 'tick']) assert.throws(engine[call], FAILED);
    for (const call of ['flush', 'idle', 'drain']) await assert.rejects(engine[call], FAILED);
    assert.throws(() => neighbour.cancel(), FAILED);
    await engine.close();

    assert.deepEqual(
      errors.map(({ code, cause }) => [code, cause instanceof WebAssembly.RuntimeError]),
      [[FAILED.code, true]],
    );
    assert.deepEqual([calls[0].job.signal.aborted, timerCount()], [true, timers]);
    assert.deepEqual([store.writes.length, store.close.mock.callCount()], [writes, 1]);
    const next = await engineWith(t, [], { store, limits, clock: 'manual' });
    assert.equal(next.instance(neighbour.id).waiting().length, 2);
  });
}

test('a trap while the store is loaded rejects createEngine, and closes the store', async (t) => {
  const store = memoryStore();
  const first = await engineWith(t, MODELS, { store, limits });
  first.start('holder', { HUGE });
  await first.close();
  const [close, onError, writes] = [t.mock.fn(), t.mock.fn(), store.writes.length];
  await assert.rejects(createEngine({ store: { ...store, close }, wasm, limits, onError }), FAILED);
  assert.deepEqual([close.mock.callCount(), onError.mock.callCount(), store.writes.length], [1, 0, writes]);
});

test("an overflow of the host's stack within the core stops the engine", async (t) => {
  const errors = [];
  const engine = await engineWith(t, MODELS, { limits: { nesting: 1000 }, onError: (error) => errors.push(error) });
  let deep = [];
  for (let depth = 0; depth < 900; depth++) deep = [deep];
  const { id, finished } = engine.start('holder', { deep });
  const instance = engine.instance(id);
  // This reads the value with more and more stack to spare, until the core has room to begin but not to finish.
  const recurse = () => {
    try {
      recurse();
    } catch (error) {
      if (error.code === FAILED.code) throw error;
      void instance.variables;
    }
  };
  assert.throws(recurse, FAILED);
  await assert.rejects(finished, (error) => error.cause instanceof RangeError);
  assert.equal(errors.length, 1);
});
