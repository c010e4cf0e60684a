import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { circle, engineWith, line, record, service, task, timerCount, user } from './support.js';

const SPIN = circle('spin', task('a'), task('b'));
const UNBOUNDED = { limits: { stepsWithoutWait: 2 ** 32 - 1 } };

test('an endless loop lets other instances and tasks run, and can be cancelled', async (t) => {
  const engine = await engineWith(t, [SPIN, line('p', task('a'))], UNBOUNDED);
  const timers = timerCount();
  const spinning = engine.start('spin');
  assert.equal(timerCount(), timers + 1);
  await setTimeout(5);
  assert.deepEqual([engine.start('p').status, spinning.status], ['completed', 'active']);
  spinning.cancel();
  assert.deepEqual([(await spinning.finished).status, timerCount()], ['terminated', timers]);
});

test('work beyond the budget goes on by itself, and idle waits for it', async (t) => {
  const engine = await engineWith(t, SPIN, { limits: { stepsWithoutWait: 350_000 } });
  const instance = engine.start('spin');
  assert.equal(instance.status, 'active');
  await engine.idle();
  assert.equal(instance.error.code, 'LIMIT_EXCEEDED');
});

for (const [kind, wrap] of [
  ['synchronous', (work) => work],
  ['asynchronous', (work) => async () => work()],
]) {
  test(`an endless loop of ${kind} handlers goes on in later tasks, and can be cancelled`, async (t) => {
    let rounds = 0;
    const handlers = { '*': wrap(() => void rounds++) };
    const engine = await engineWith(t, circle('p', service('a'), task('b')), { handlers });
    const instance = engine.start('p');
    await setTimeout(1);
    const before = rounds;
    await setTimeout(5);
    assert.ok(before > 0 && rounds > before);
    instance.cancel();
    await engine.idle();
    assert.equal(instance.status, 'terminated');
  });
}

test('a listener that sets itself off for ever lets other tasks run, and loses no event', async (t) => {
  const engine = await engineWith(t, line('p'));
  const stop = engine.subscribe(() => engine.start('p'), { types: ['instance.started'] });
  const events = record(engine);
  engine.start('p');
  const first = events.length;
  await setTimeout(1);
  stop();
  await engine.idle();
  assert.ok(events.length > first);
  assert.ok(events.every(({ seq }, index) => seq === index + 1));
  assert.equal(engine.stats().instances, 0);
});

test('more jobs than one budget pays for are each served once', async (t) => {
  const engine = await engineWith(t, line('p', service('a'), service('b')));
  const instances = Array.from({ length: 6000 }, () => engine.start('p'));
  let served = 0;
  engine.handle('a', () => void served++);
  engine.handle('b', async () => void served++);
  await engine.idle();
  assert.deepEqual([served, instances.every(({ status }) => status === 'completed')], [12_000, true]);
});

test('an engine whose instances all wait holds no timer', async (t) => {
  const engine = await engineWith(t, line('p', service('a'), user('b')), { handlers: { a: async () => {} } });
  const timers = timerCount();
  engine.start('p');
  await engine.idle();
  assert.deepEqual([engine.waiting()[0].kind, timerCount()], ['user', timers]);
});
