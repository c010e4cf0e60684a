// The objects of an isolate share its memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { line, script, service, user } from '../node/support.js';
import { isolate } from './metered/client.js';
import { until } from './servers.js';

const MIB = 2 ** 20;
const models = [line('review', user('work')), line('worker', service('held'))];
const megabyte = (label) => ({ text: String(label).padEnd(MIB, '.') });

/** Starts instances of a megabyte each until one is refused, and gives their number. */
async function fill(object, processId) {
  for (let count = 0; count < 40; count++) {
    const refusal = await object.start(processId, megabyte(count)).then(
      () => undefined,
      (error) => error,
    );
    if (!refusal) continue;
    assert.match(refusal.message, /LIMIT_EXCEEDED.*memoryBytes/);
    return count;
  }
  assert.fail('none was refused');
}

test('objects share one WebAssembly instance, and each sees only its own state', async (t) => {
  const newObject = await isolate(t);
  const objects = await Promise.all(Array.from({ length: 40 }, () => newObject({ models })));
  await Promise.all(objects.map((object, number) => object.start('review', { number }, { id: 'a' })));
  for (const [number, object] of objects.entries()) assert.deepEqual((await object.status('a')).variables, { number });
  const memories = await objects[0].memories();
  assert.equal(memories.length, 1);
  assert.ok(memories[0] < 8 * MIB, `${memories[0]} bytes`);
});

test('the memory of evicted and resting objects is used again, and they load their state anew', async (t) => {
  const newObject = await isolate(t);
  const busy = await newObject({ models });
  await busy.start('worker', {}, { id: 'a' });
  const objects = [];
  for (let number = 0; number < 60; number++) {
    const object = await newObject({ models });
    await object.start('review', megabyte(number), { id: 'a' });
    if (number % 2 === 0) await object.evict();
    objects.push(object);
  }
  for (const number of [0, 1]) assert.ok((await objects[number].status('a')).variables.text === megabyte(number).text);
  const memories = await busy.memories();
  assert.equal(memories.length, 1);
  assert.ok(memories[0] < 48 * MIB, `${memories[0]} bytes`);

  await busy.release();
  await until('it has ended', async () => (await busy.status('a')).status === 'completed');
  assert.equal((await busy.log()).length, 1, 'an engine at work is not freed, so its job has run once');
});

test('after a trap each object opens again from its storage, and the one that trapped is kept apart', async (t) => {
  const newObject = await isolate(t);
  const [culprit, resting] = [await newObject({ models }), await newObject({ models })];
  const busy = await newObject({ models, options: { lease: 200 } });
  for (const object of [culprit, resting]) await object.start('review', { kept: true }, { id: 'a' });
  await busy.start('worker', {}, { id: 'a' });

  await assert.rejects(culprit.trapIn('start', 'review', {}, { id: 'lost' }), { code: 'ENGINE_FAILED' });
  for (const object of [culprit, resting]) assert.deepEqual((await object.status('a')).variables, { kept: true });
  assert.equal(await culprit.status('lost'), undefined);
  await until('the job runs again', async () => (await busy.log()).length === 2);
  assert.equal(new Set(await busy.log()).size, 1);
  assert.equal((await busy.memories()).length, 3);

  await assert.rejects(culprit.trapIn('cancel', 'a'), { code: 'ENGINE_FAILED' });
  await busy.release();
  await until('it has ended', async () => (await busy.status('a')).status === 'completed');
  assert.equal((await busy.log()).length, 2, 'the second trap has not stopped it');
  assert.deepEqual([await culprit.log(), await resting.log()], [['error ENGINE_FAILED', 'error ENGINE_FAILED'], []]);
});

test('by default a call takes 4 MiB of variables, and an object stops starting before it holds 32 MiB', async (t) => {
  const newObject = await isolate(t);
  const [object, neighbour] = [await newObject({ models }), await newObject({ models })];
  const { id } = await object.start('review');
  const [wait] = await object.waiting();
  const variables = { text: '€'.repeat(1.5 * MIB) };
  for (const refused of [
    () => object.start('review', variables),
    () => object.publish({ message: 'note', variables }),
    () => object.setVariables(id, variables),
    () => object.complete(wait.id, variables),
    () => object.fail(wait.id, { code: 'NO', variables }),
  ]) {
    await assert.rejects(refused, { code: 'LIMIT_EXCEEDED', message: /variableBytes/ });
  }

  const started = await fill(object, 'review');
  assert.ok(started >= 24 && started < 32, `${started} instances`);
  await neighbour.start('review', megabyte(0));
  for (const { id } of (await object.waiting()).slice(0, 4)) await object.complete(id);
  await object.start('review', megabyte(0));
});

test('what was stored under higher limits loads and finishes under the default ones', async (t) => {
  const copying = line('copying', user('work'), script('copy', 'size = text.length'));
  const limits = { variableBytes: 16 * MIB, memoryBytes: 100 * MIB };
  const object = await (await isolate(t))({ models: [copying], options: { limits } });
  const ids = ['a', 'b', 'c', 'd', 'e', 'f', 'g'];
  for (const id of ids) await object.start('copying', { text: id.repeat(5 * MIB) }, { id });
  await object.evict({ models: [copying, ...models] });
  await assert.rejects(object.start('review'), { code: 'LIMIT_EXCEEDED' });
  for (const id of ids) {
    const [wait] = await object.waiting({ instanceId: id });
    await object.complete(wait.id, { checked: true });
    const { status, variables } = await object.status(id);
    assert.deepEqual([status, variables.size], ['completed', 5 * MIB]);
  }
});

test('while other objects are at work with all the memory, a start is refused', async (t) => {
  const newObject = await isolate(t);
  const busy = await newObject({ models });
  await fill(busy, 'worker');
  const late = await newObject({ models });
  await assert.rejects(late.start('review'), { code: 'LIMIT_EXCEEDED', message: /other objects/ });
  await busy.release();
  await until('there is room', () => late.start('review').catch(() => false));
});
