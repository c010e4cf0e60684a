import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEngine } from 'bpmn-wasm';
import { engineWith, flow, line, model, record, service, slowHandler, timerCount, user } from './support.js';

const definition = (text) => {
  const tag = text.startsWith('R') ? 'timeCycle' : 'timeDuration';
  return `<timerEventDefinition><${tag}>${text}</${tag}></timerEventDefinition>`;
};
const wait = (id, text) => `<intermediateCatchEvent id="${id}">${definition(text)}</intermediateCatchEvent>`;
const boundary = (id, host, text, interrupts = true) =>
  `<boundaryEvent id="${id}" attachedToRef="${host}" cancelActivity="${interrupts}">${definition(text)}</boundaryEvent>`;

test('the system clock fires timers by itself, and never early', async (t) => {
  const engine = await engineWith(t, line('p', wait('a', 'PT0.03S'), wait('b', 'PT0.02S')));
  const began = Date.now();
  await engine.start('p').finished;
  assert.ok(Date.now() - began >= 50);
});

test('a timer one year ahead does not fire now', async (t) => {
  const engine = await engineWith(t, line('p', wait('a', 'P1Y')));
  const instance = engine.start('p');
  await sleep(30);
  assert.equal(instance.status, 'active');
});

test('many timers hold one host timer, which goes with the last of them or with close', async () => {
  const before = timerCount();
  const engine = await createEngine();
  await engine.deploy(line('p', wait('a', 'PT1H')));
  const instances = Array.from({ length: 5 }, () => engine.start('p'));
  assert.equal(timerCount(), before + 1);
  instances.forEach((instance) => instance.cancel());
  assert.equal(timerCount(), before);
  engine.start('p');
  await engine.close();
  assert.equal(timerCount(), before);
});

test('Node waits for a due timer, and exits with only waits and buffered messages left', () => {
  const program = `import { deploy, publish, start, subscribe } from 'bpmn-wasm';
    await deploy(process.argv[1]);
    subscribe((event) => console.log(event.wait.kind), { types: ['wait.opened'] });
    start('p');
    publish({ message: 'early' });`;
  const args = ['--input-type=module', '--eval', program, line('p', wait('a', 'PT0.05S'), user('u'))];
  assert.equal(execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000 }), 'timer\nuser\n');
});

test('advance fires every occurrence at its own time, and awaits handlers between them', async (t) => {
  const reminded = model('p', user('u'), boundary('b', 'u', 'R/PT5S', false), service('remind'), flow('b', 'remind'));
  const engine = await engineWith(t, reminded, { clock: 'manual' });
  const times = [];
  engine.handle('remind', async () => void times.push(await sleep(1).then(() => engine.now)));
  engine.start('p');
  await engine.advance('PT15S');
  assert.deepEqual([times, engine.now], [[5000, 10_000, 15_000], 15_000]);
});

test("a timeout aborts a slow handler's signal, and its late result is ignored", async (t) => {
  const engine = await engineWith(t, model('p', service('t'), boundary('b', 't', 'PT1M')), { clock: 'manual' });
  const { handler, calls } = slowHandler();
  engine.handle('t', handler);
  const instance = engine.start('p');
  await engine.advance('PT1M', { handlers: 'ignore' });
  assert.ok(calls[0].job.signal.aborted);
  calls[0].resolve({ late: true });
  assert.deepEqual(await instance.finished, { status: 'completed', variables: {} });
});

test('a handler that throws is called again after a pause', async (t) => {
  const retried = '<serviceTask id="t" xmlns:bw="urn:bpmn-wasm:1" bw:retries="3"/>';
  const engine = await engineWith(t, line('p', retried), { clock: 'manual' });
  const calls = [];
  engine.handle('t', async ({ attempt }) => {
    calls.push([attempt, engine.now]);
    if (attempt < 3) throw new Error('down');
  });
  const instance = engine.start('p');
  await engine.advance('PT1M');
  assert.deepEqual([calls.flat(), instance.status], [[1, 0, 2, 1000, 3, 3000], 'completed']);
});

test("a host's clock is asked for the earliest due time, again after an early tick, and then for none", async (t) => {
  let now = 0;
  const asked = [];
  const clock = { now: () => now, wakeAt: (time) => asked.push(time) };
  const engine = await engineWith(t, line('p', wait('a', 'PT5S')), { clock });
  const instance = engine.start('p');
  for (now of [4000, 7000]) engine.tick();
  assert.deepEqual([asked, instance.status], [[5000, 5000, null], 'completed']);
});

test('a restored timer keeps its due time', async (t) => {
  const first = await engineWith(t, line('p', wait('a', 'PT0.05S')));
  const { id } = first.start('p');
  const [{ due }] = first.waiting();
  const second = await engineWith(t, []);
  const events = record(second, { types: ['instance.completed'] });
  await second.restore(first.snapshot());
  await second.instance(id)?.finished;
  assert.ok(events[0].time >= due);
});
