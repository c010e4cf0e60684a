import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { createEngine } from 'bpmn-wasm';
import { indexedDbStore } from 'bpmn-wasm/indexeddb';
import { engineWith, line, user } from './support.js';

async function refuses(call, code, words) {
  await assert.rejects(
    async () => call(),
    (error) => {
      assert.equal(error.code, code, `${call}: ${error}`);
      assert.ok(error.message.includes(words), `${call}: ${error}`);
      return true;
    },
    String(call),
  );
}

test('a misspelt option or a wrong value is refused by name', async (t) => {
  const engine = await engineWith(t, line('p', user('a')));
  for (const [call, name] of [
    [() => createEngine({ sede: 1 }), 'options.sede'],
    [() => createEngine({ toString: 1 }), 'options.toString'],
    [() => createEngine({ seed: -1 }), 'options.seed'],
    [() => createEngine({ seed: 2 ** 53 }), 'options.seed'],
    [() => createEngine({ now: 5 }), 'options.now'],
    [() => createEngine({ clock: { now: Date.now } }), 'options.clock'],
    [() => createEngine({ limits: { nestin: 1 } }), 'options.limits.nestin'],
    [() => createEngine({ limits: { nesting: 1.5 } }), 'options.limits.nesting'],
    [() => createEngine({ handlers: { a: 1 } }), 'options.handlers.a'],
    [() => createEngine({ wasm: { engin: '' } }), 'options.wasm.engin'],
    [() => engine.deploy(42), 'source'],
    [() => engine.deploy('', { inclusiveJoin: 'eager' }), 'options.inclusiveJoin'],
    [() => engine.undeploy('p', -1), 'version'],
    [() => engine.start(), 'processId'],
    [() => engine.start('p', []), 'variables'],
    [() => engine.start('p', Promise.resolve({})), 'Promise'],
    [() => engine.start('p', {}, { Key: 'k' }), 'options.Key'],
    [() => engine.publish({ name: 'm' }), 'event.name'],
    [() => engine.publish({}), 'event.message'],
    [() => engine.subscribe('instance.started'), 'listener'],
    [() => engine.subscribe(() => {}, { types: ['instance.begun'] }), 'filter.types[0]'],
    [() => engine.handle('a'), 'handler'],
    [() => engine.waiting({ kind: 'human' }), 'filter.kind'],
    [() => engine.complete({ id: 'w' }), 'waitId'],
    [() => engine.instances({ process: 'p' }), 'filter.process'],
    [() => engine.idle({ handler: 'ignore' }), 'options.handler'],
    [() => engine.close({ timeout: 'soon' }), 'options.timeout'],
    [() => indexedDbStore(), 'name'],
  ]) {
    await refuses(call, 'INVALID_ARGUMENT', name);
  }
  assert.equal(engine.stats().instances, 0);
});

test('an option that is undefined counts as left out', async (t) => {
  const engine = await engineWith(t, line('p'), { seed: undefined, limits: { nesting: undefined } });
  assert.equal(engine.start('p', undefined, { version: undefined }).status, 'completed');
});

test('variables convert as JSON.stringify converts them', async (t) => {
  const engine = await engineWith(t, line('p'));
  const shared = { n: 0.1 + 0.2 };
  const variables = {
    ...JSON.parse('{"__proto__": {"admin": true}}'),
    date: new Date(0),
    gone: undefined,
    list: [undefined, () => {}, shared, shared, 1e21, Number.MAX_SAFE_INTEGER],
    text: 'ü\u{1F600}\0"',
    foreign: runInNewContext('({ a: [1] })'),
  };
  assert.deepEqual(engine.start('p', variables).variables, JSON.parse(JSON.stringify(variables)));
});

test('a value that JSON cannot hold is refused with its path', async (t) => {
  const engine = await engineWith(t, line('p'));
  const cycle = {};
  cycle.self = cycle;
  const path = 'variables.order.lines[1].price';
  for (const price of [NaN, -Infinity, 1n, new Map(), new Set(), '\u{1F600}'.slice(0, 1), cycle]) {
    const variables = { before: { a: [{}] }, order: { lines: [{}, { price }] } };
    await refuses(() => engine.start('p', variables), 'INVALID_ARGUMENT', price === cycle ? `${path}.self` : path);
  }
  const broken = { toJSON: () => assert.fail('no JSON today') };
  await refuses(() => engine.start('p', { broken }), 'INVALID_ARGUMENT', 'no JSON today');
});

test('values may nest to the limit and no deeper', async (t) => {
  const nested = (depth) => ({ value: Array.from({ length: depth }).reduce((inner) => [inner], 0) });
  for (const nesting of [3, 1024]) {
    const engine = await engineWith(t, line('p'), { limits: { nesting } });
    assert.equal(JSON.stringify(engine.start('p', nested(nesting)).variables), JSON.stringify(nested(nesting)));
    await refuses(() => engine.start('p', nested(nesting + 1)), 'LIMIT_EXCEEDED', 'nesting');
    await refuses(() => engine.start('p', nested(100_000)), 'LIMIT_EXCEEDED', 'nesting');
  }
});

test('what is too large is refused before it takes any of the engine’s memory', async (t) => {
  const engine = await engineWith(t, line('p'), { limits: { documentBytes: 1000, variableBytes: 100 } });
  const { memoryBytes } = engine.stats();
  const huge = 'x'.repeat(8 << 20);
  const doubled = Array.from({ length: 60 }).reduce((half) => [half, half], []);
  await refuses(() => engine.deploy(huge), 'LIMIT_EXCEEDED', 'documentBytes');
  await refuses(() => engine.deploy(Buffer.from(huge)), 'LIMIT_EXCEEDED', 'documentBytes');
  for (const variables of [{ huge }, { [huge]: 1 }, { doubled }, { bytes: 'é'.repeat(50) }]) {
    await refuses(() => engine.start('p', variables), 'LIMIT_EXCEEDED', 'variableBytes');
  }
  assert.equal(engine.stats().memoryBytes, memoryBytes);
  assert.equal(engine.start('p', { a: 'x'.repeat(92) }).status, 'completed');
});

test('a refusal names the option, variable or limit in its details', async (t) => {
  const engine = await engineWith(t, line('p', user('u')), { limits: { variableBytes: 100 } });
  await assert.rejects(createEngine({ limits: { nesting: -1 } }), { details: { option: 'options.limits.nesting' } });
  for (const [variables, options, details] of [
    [{}, { versoin: 1 }, { option: 'options.versoin' }],
    [{ rows: [{ total: NaN }] }, {}, { option: 'variables.rows[0].total', variable: 'rows' }],
    [{ text: 'x'.repeat(200) }, {}, { limit: 'variableBytes' }],
  ]) {
    assert.throws(() => engine.start('p', variables, options), { details });
  }
});

test('half of a surrogate pair in an option becomes a replacement character', async (t) => {
  const engine = await engineWith(t, line('p'));
  assert.equal(engine.start('p', {}, { id: 'a\ud800', key: 'b\udc00' }).id, 'a\ufffd');
});
