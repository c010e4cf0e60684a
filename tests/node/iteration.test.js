import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith, line, record, service } from './support.js';

const each = (tag, attributes = '', sequential = false) => `<${tag} id="t" ${attributes}>
  <multiInstanceLoopCharacteristics isSequential="${sequential}">
    <loopDataInputRef>items</loopDataInputRef><loopDataOutputRef>results</loopDataOutputRef>
    <inputDataItem name="item"/><outputDataItem name="result"/>
  </multiInstanceLoopCharacteristics></${tag}>`;
const numbers = (length) => Array.from({ length }, (_, index) => index);

for (const sequential of [false, true]) {
  test(`a ${sequential ? 'sequential' : 'parallel'} multi-instance job over 100,000 items finishes`, async (t) => {
    const engine = await engineWith(t, line('p', each('serviceTask', '', sequential)));
    engine.handle('t', ({ variables }) => ({ result: variables.item * 2 }));
    const { variables } = await engine.start('p', { items: numbers(100_000) }).finished;
    assert.deepEqual([variables.results.length, variables.results.at(-1)], [100_000, 199_998]);
  });
}

test('jobs, waits, events and outcomes each get their own copy of a large value', async (t) => {
  const engine = await engineWith(t, [line('p', each('callActivity', 'calledElement="q"')), line('q', service('s'))]);
  const large = Object.fromEntries(numbers(12).map((index) => [`list${index}`, numbers(1000 + index)]));
  const events = record(engine, { types: ['wait.opened', 'instance.completed'] });
  const instance = engine.start('p', { items: [1, 2], ...large });
  const seen = engine.waiting().map((wait) => wait.variables);
  engine.handle('s', ({ variables }) => {
    seen.push(structuredClone(variables));
    variables.list0.pop();
    variables.list1 = 'replaced';
    assert.deepEqual([variables.list0.length, variables.list1], [999, 'replaced']);
  });
  seen.push((await instance.finished).variables, ...events.map((event) => event.variables ?? event.wait.variables));
  assert.equal(seen.length, 10);
  for (const variables of seen) assert.deepEqual({ ...variables, ...large }, { ...variables });
});

test('a process that calls itself meets its limit, and other instances go on', async (t) => {
  const engine = await engineWith(t, [line('p', '<callActivity id="c" calledElement="p"/>'), line('q', service('s'))]);
  const other = engine.start('q');
  await assert.rejects(engine.start('p').finished, { code: 'LIMIT_EXCEEDED', message: /callDepth/ });
  assert.deepEqual([other.status, engine.stats().instances], ['active', 1]);
});

test('10,000 nested sub-processes are refused, or run where the limit allows them', async (t) => {
  const opened = numbers(10_000).map((index) => `<subProcess id="s${index}">`);
  const nested = line('p', opened.join('') + '</subProcess>'.repeat(10_000));
  await assert.rejects(engineWith(t, nested), { code: 'LIMIT_EXCEEDED', message: /nesting/ });
  const engine = await engineWith(t, nested, { limits: { nesting: 10_000 } });
  assert.equal((await engine.start('p').finished).status, 'completed');
});
