import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith, model } from './support.js';

const rowsOf = (length) => Array.from({ length }, (_, id) => ({ id, sku: `a${id}`, quantity: 1 }));

const eachRow = (count, script) =>
  model(
    'p',
    `<scriptTask id="a"><multiInstanceLoopCharacteristics isSequential="true">
      <loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>
      <script>${script}</script></scriptTask>`,
  );

test('FEEL reads a variable of 9 MB', async (t) => {
  const engine = await engineWith(t, []);
  const variables = { rows: rowsOf(230_000) };
  assert.equal(await engine.evaluate('=count(rows)', variables), 230_000);
  assert.equal(await engine.evaluate('=count(reverse(rows))', variables), 230_000);
});

test('what another engine has left in the sandbox does not decide a result', async (t) => {
  const engine = await engineWith(t, [], { limits: { scriptFuel: 200_000_000 } });
  const other = await engineWith(t, []);
  const variables = { rows: rowsOf(100_000) };
  assert.equal(await other.evaluate('rows.reduce((sum, row) => sum + row.quantity, 0)', variables), 100_000);
  assert.equal(await engine.evaluate('=sum(rows.quantity)', variables), 100_000);
  for (const size of [20e6, 45e6, 20e6, 45e6]) {
    assert.equal(await other.evaluate('rows.slice(0).length', { rows: rowsOf(20_000) }), 20_000);
    assert.equal(await engine.evaluate(`new ArrayBuffer(${size}).byteLength`), size);
  }
});

test('FEEL pays for joining strings by their length', async (t) => {
  const engine = await engineWith(t, [], { limits: { scriptFuel: 1_000_000 } });
  const joining = '=some round in 1..1000 satisfies text + "y" = ""';
  assert.equal(await engine.evaluate(joining, { text: 'x' }), false);
  await assert.rejects(engine.evaluate(joining, { text: 'x'.repeat(1e6) }), { code: 'LIMIT_EXCEEDED' });
});

test('a script that picks one row is not sent the others, so the loop needs no second task', async (t) => {
  const engine = await engineWith(t, eachRow(100, 'last = rows[loopCounter].id'));
  const instance = engine.start('p', { rows: rowsOf(10_000) });
  assert.deepEqual([instance.status, instance.variables.last], ['completed', 99]);
});

test('copying makes the engine yield, and counts towards no limit', async (t) => {
  const limits = { scriptFuel: 2000, stepsWithoutWait: 50 };
  const engine = await engineWith(t, eachRow(10, 'last = rows.at(loopCounter).id'), { limits });
  const instance = engine.start('p', { rows: rowsOf(10_000) });
  assert.equal(instance.status, 'active');
  assert.equal((await instance.finished).variables.last, 9);
});

test('a script that catches everything and tries again still gets its row', async (t) => {
  const engine = await engineWith(t, [], { limits: { scriptFuel: 100_000 } });
  const stubborn = '(() => { for (;;) try { return rows[at].id; } catch {} })()';
  assert.equal(await engine.evaluate(stubborn, { rows: rowsOf(1000), at: 7 }), 7);
});
