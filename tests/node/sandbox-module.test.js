import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Sandbox } from '../../pkg/dist/sandbox.js';

const module = new WebAssembly.Module(readFileSync(new URL('../../pkg/dist/sandbox.wasm', import.meta.url)));
const STATUS = ['done', 'wrote', 'failed', 'unknown', 'trapped'];
const FUEL = 20_000_000;

function send(sandbox, operation, text, body, fuel) {
  const key = createHash('sha256').update(text).digest().subarray(0, 16);
  const reply = Buffer.from(sandbox.answer(Buffer.concat([Buffer.of(operation), key, body]), fuel));
  const json = reply.subarray(5).toString();
  return { used: reply.readUInt32LE(0), status: STATUS[reply[4]], body: json && JSON.parse(json) };
}

function run(sandbox, text, variables = {}, fuel = FUEL) {
  return send(sandbox, 2, text, Buffer.concat([Buffer.alloc(16), Buffer.from(JSON.stringify(variables))]), fuel);
}

function evaluate(sandbox, text, variables = {}, fuel = FUEL) {
  const source = JSON.stringify({ language: 'JavaScript', role: 'ScriptWithResult', text });
  const compiled = send(sandbox, 1, text, Buffer.from(source), fuel);
  if (compiled.status !== 'done') return compiled;
  const reply = run(sandbox, text, variables, fuel);
  // An instance that others have used leaves it to a new one to say that memory ran out.
  return reply.status === 'unknown' ? evaluate(sandbox, text, variables, fuel) : reply;
}

test('the module imports nothing', () => {
  assert.deepEqual(WebAssembly.Module.imports(module), []);
});

const runaways = {
  'nested parentheses': [`${'('.repeat(200)}1${')'.repeat(200)}`, /stack/],
  'a very long sum': [Array(5000).fill('1').join('+'), /stack/],
  'an endless loop that catches': ['for (;;) try { for (;;) {} } catch {}', /scriptFuel/],
  'a backtracking regular expression': [`/(a+)+$/.test('${'a'.repeat(40)}!')`, /scriptFuel/],
  'exponential recursion': ['const f = (n) => n && f(n - 1) + f(n - 1); f(60)', /scriptFuel/],
  'a loop that calls a looping function': [
    'const f = () => { for (let i = 0; i < 9e4; i++); }; for (let i = 0; i < 9e4; i++) f()',
    /scriptFuel/,
  ],
  'filling a huge array': ['new Array(2 ** 31).fill(0)', /scriptFuel|memory/],
  'one huge string': ["'x'.repeat(2 ** 28)", /memory/],
  'a string doubled 40 times': ["let s = 'x'; for (let i = 0; i < 40; i++) s += s; s.length", /memory/],
};

for (const [name, [text, cause]] of Object.entries(runaways)) {
  test(`${name} traps, and the next evaluation works`, () => {
    const sandbox = new Sandbox(module);
    assert.equal(evaluate(sandbox, 'a + 1', { a: 1 }).body, 2);
    const { status, body } = evaluate(sandbox, text);
    assert.equal(status, 'trapped');
    assert.match(body.exhausted.message, cause);
    assert.equal(run(sandbox, 'a + 1', { a: 1 }).status, 'unknown');
    assert.equal(evaluate(sandbox, 'a + 1', { a: 2 }).body, 3);
  });
}

test('the fuel noted in a reply is what the limit is compared with', () => {
  const text = 'let n = 0; while (n < 1000) n++; n';
  const { used, body } = evaluate(new Sandbox(module), text);
  assert.equal(body, 1000);
  assert.equal(evaluate(new Sandbox(module), text, {}, used * 2).body, 1000);
  const stopped = evaluate(new Sandbox(module), text, {}, used >> 1);
  assert.deepEqual([stopped.status, stopped.used], ['trapped', used >> 1]);
  assert.match(stopped.body.exhausted.message, /scriptFuel/);
});

test('a small limit pays for neither setting up, reading variables nor collecting garbage', () => {
  const sandbox = new Sandbox(module);
  const text = '[items.length].map((n) => ({ n }))';
  assert.deepEqual(evaluate(sandbox, text, { items: 'x'.repeat(100_000) }, 2000).body, [{ n: 100_000 }]);
  for (let round = 0; round < 20_000; round++) {
    assert.deepEqual(run(sandbox, text, { items: 'x' }, 2000).body, [{ n: 1 }]);
  }
});

test('the garbage of earlier evaluations does not fill the memory', () => {
  const sandbox = new Sandbox(module);
  for (let round = 0; round < 50; round++) {
    assert.equal(evaluate(sandbox, '[new ArrayBuffer(8e6)].length').body, 1);
  }
});

test('however many programs it has compiled, an evaluation has a third of the memory', () => {
  const sandbox = new Sandbox(module);
  for (let number = 0; number < 12_000; number++) {
    assert.equal(evaluate(sandbox, `Math.max(a, ${number})`, { a: 0 }).body, number);
    if (number % 500 === 0)
      assert.equal(evaluate(sandbox, 'new ArrayBuffer(20e6).byteLength', {}, 5 * FUEL).body, 20e6);
  }
});
