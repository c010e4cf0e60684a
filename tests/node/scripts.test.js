import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith, flow, line, model, script, user } from './support.js';

const HEALTHY = line('healthy', user('pause'), script('add', 'sum = a + b'));

/** An instance that was live all along can still run a script. */
async function sparesOthers(t, harm) {
  const engine = await engineWith(t, HEALTHY);
  const bystander = engine.start('healthy', { a: 1, b: 2 });
  await harm(engine);
  engine.complete(bystander.waiting()[0].id);
  assert.equal((await bystander.finished).variables.sum, 3);
}

const PARENTHESES = `${'('.repeat(200)}1${')'.repeat(200)}`;
const TERMS = Array(5000).fill(1).join('+');

for (const [name, source] of Object.entries({
  'an endless loop': 'while (true) {}',
  'a backtracking regular expression': `/^(a+)+$/.test('${'a'.repeat(64)}!')`,
  'exponential recursion': 'function f(n) { return n < 2 ? 1 : f(n - 1) + f(n - 1) } f(100)',
  'a loop that calls a looping function':
    'function f() { for (let i = 0; i < 1e4; i++); } for (let j = 0; j < 1e9; j++) f()',
  'a huge array': 'new Array(2 ** 31).fill(0)',
  'a string doubled 40 times': "let s = 'x'; for (let i = 0; i < 40; i++) s += s",
})) {
  test(`${name} fails only its own instance`, (t) =>
    sparesOthers(t, async (engine) => {
      await engine.deploy(line('runaway', script('bad', source)));
      await assert.rejects(engine.start('runaway').finished, { code: 'LIMIT_EXCEEDED', elementId: 'bad' });
    }));
}

// How deep the parser gets depends on the host's stack, so these may work, or fail at deploy or when they run.
for (const [name, source, value] of [
  ['200 nested parentheses', PARENTHESES, 1],
  ['5,000 terms', TERMS, 5000],
]) {
  test(`${name} give their value or an error at their element, and harm nothing else`, (t) =>
    sparesOthers(t, (engine) =>
      engine
        .deploy(line('deep', script('bad', `x = ${source}`)))
        .then(() => engine.start('deep').finished)
        .then(
          ({ variables }) => assert.equal(variables.x, value),
          (error) => assert.deepEqual([error.name, error.elementId], ['EngineError', 'bad']),
        ),
    ));
}

test('a failed evaluation rejects, and the next one works', async (t) => {
  const engine = await engineWith(t, []);
  await assert.rejects(engine.evaluate('missing + 1'), { code: 'EXPRESSION_FAILED', message: /missing/ });
  await assert.rejects(engine.evaluate('(() => { for (;;); })()'), { code: 'LIMIT_EXCEEDED', message: /scriptFuel/ });
  assert.equal(await engine.evaluate('a.b', { a: { b: 'fine' } }), 'fine');
});

test('an instance with no flow to take goes on after setVariables and retry', async (t) => {
  const nodes = ['<startEvent id="start"/>', '<exclusiveGateway id="g"/>', '<endEvent id="end"/>'];
  const gate = model('p', ...nodes, flow('start', 'g'), flow('g', 'end', 'n > 1'));
  const engine = await engineWith(t, gate, { onFault: 'incident' });
  const instance = engine.start('p', { n: 0 });
  const [incident] = instance.waiting();
  assert.equal(incident.error.code, 'NO_FLOW_TAKEN');
  instance.setVariables({ n: 2 });
  engine.retry(incident.id);
  assert.equal(instance.status, 'completed');

  const second = engine.start('p', { n: 0 });
  engine.retry(second.waiting()[0].id, { n: 3 });
  assert.deepEqual([second.status, second.variables], ['completed', { n: 3 }]);
});

test('a formula gives what the interpreter does, however long its text', async (t) => {
  const engine = await engineWith(t, HEALTHY);
  for (let count = 1; count <= 140; count++) {
    const sum = Array(count).fill('a').join('+');
    for (const text of [sum, `\${${sum}}`]) assert.equal(await engine.evaluate(text, { a: 2 }), 2 * count, text);
  }
  assert.equal(await engine.evaluate('a + a', { a: '2' }), '22');
  assert.equal(await engine.evaluate('${a + a}', { a: '2' }), 4);
});
