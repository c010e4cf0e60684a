import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith } from './support.js';

const dmn = (text) => `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
  <decision id="price" name="Gross price"><literalExpression><text>${text}</text></literalExpression></decision>
</definitions>`;

test('a deployed decision is listed, and decided by id or name', async (t) => {
  const engine = await engineWith(t, []);
  assert.deepEqual(await engine.deploy(dmn('net + 0.2')), {
    processes: [],
    decisions: [{ id: 'price', name: 'Gross price' }],
    warnings: [],
  });
  assert.equal(engine.decide('price', { net: 0.1 }), 0.3);
  assert.equal(engine.decide('Gross price'), null);
  assert.throws(() => engine.decide('other'), { code: 'NOT_FOUND' });
  assert.throws(() => engine.decide(1), { code: 'INVALID_ARGUMENT' });
});

test('a snapshot brings its decisions to another engine', async (t) => {
  const stored = JSON.stringify((await engineWith(t, [dmn('1'), dmn('net * 2')])).snapshot());
  const engine = await engineWith(t, []);
  await engine.restore(JSON.parse(stored));
  assert.equal(engine.decide('price', { net: 4 }), 8);
});

test('a decision that runs away is stopped, and works again afterwards', async (t) => {
  const engine = await engineWith(t, dmn('count(for i in 1..n return count(for j in 1..n return j))'));
  assert.throws(() => engine.decide('price', { n: 100_000 }), { code: 'LIMIT_EXCEEDED' });
  assert.equal(engine.decide('price', { n: 3 }), 3);
});
