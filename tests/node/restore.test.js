import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { engineWith, line, record, service, slowHandler, user } from './support.js';

const ONE_JOB = line('p', service('work'));

test('a job that was running when saved is offered elsewhere under the same id', async (t) => {
  const { handler, calls } = slowHandler();
  const first = await engineWith(t, ONE_JOB, { handlers: { work: handler } });
  const { id } = first.start('p', { n: 1 });
  const stored = JSON.stringify(first.snapshot());

  const second = await engineWith(t, [], { handlers: { work: handler } });
  await second.restore(JSON.parse(stored));
  assert.deepEqual([calls.length, calls[1].job.id], [2, calls[0].job.id]);
  calls[1].resolve({ done: true });
  assert.deepEqual((await second.instance(id).finished).variables, { n: 1, done: true });
});

test('restore aborts a running handler, and only the new offer counts', async (t) => {
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, ONE_JOB, { handlers: { work: handler } });
  const instance = engine.start('p');
  await engine.restore(engine.snapshot());
  assert.deepEqual([calls[0].job.signal.aborted, calls[1].job.signal.aborted], [true, false]);
  calls[0].resolve({ by: 'old' });
  await setImmediate();
  calls[1].resolve({ by: 'new' });
  assert.deepEqual((await instance.finished).variables, { by: 'new' });
});

test('a handle follows its id through a restore, or is discarded', async (t) => {
  const engine = await engineWith(t, line('p', user('a')));
  const events = record(engine, { types: ['engine.restored'] });
  const kept = engine.start('p', { n: 1 });
  const snapshot = engine.snapshot();
  kept.setVariables({ n: 2 });
  const [asked, unasked] = [engine.start('p'), engine.start('p')];
  const discarded = assert.rejects(asked.finished, { code: 'DISCARDED' });

  await engine.restore(snapshot);
  await discarded;
  assert.deepEqual([unasked.status, unasked.error.code], ['failed', 'DISCARDED']);
  assert.deepEqual([kept.variables, engine.instance(kept.id) === kept, events.length], [{ n: 1 }, true, 1]);
});

test('a damaged or newer snapshot is refused and changes nothing', async (t) => {
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, ONE_JOB, { clock: 'manual', handlers: { work: handler } });
  const instance = engine.start('p');
  const snapshot = engine.snapshot();
  for (const bad of [undefined, null, {}, { format: 1 }, { ...snapshot, format: 99 }, JSON.stringify(snapshot), 1n]) {
    await assert.rejects(engine.restore(bad), { code: 'INVALID_SNAPSHOT' });
  }
  assert.deepEqual([engine.snapshot(), instance.status, calls[0].job.signal.aborted], [snapshot, 'active', false]);
});

test('restore sets a manual clock, and no other', async (t) => {
  const saved = await engineWith(t, line('p'), { clock: 'manual', now: 500 });
  await saved.advance(20);
  for (const [clock, time] of [
    ['manual', 520],
    [{ now: () => 9000, wakeAt() {} }, 9000],
  ]) {
    const engine = await engineWith(t, line('q'), { clock });
    const events = record(engine, { types: ['instance.started'] });
    await engine.restore(saved.snapshot());
    engine.start('p');
    assert.deepEqual([engine.now, events[0].time], [time, time]);
  }
});
