// The queries, the history and `onEvents` of DurableEngine, on workerd.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { probesOn } from './probe/client.js';
import { bundle, until, workerServer } from './servers.js';

const server = workerServer(await bundle('tests', 'durable', 'probe'), {});
before(() => server.start());
after(() => server.kill());

const probe = probesOn(server);
const crash = () => server.kill().then(() => server.start());
const tables = (object) => object.sql("SELECT name FROM sqlite_master WHERE name GLOB 'bpmn_*'");
const isEmptied = async (object) => (await tables(object)).length === 0 && (await object.pending()).alarm === null;

test('tasks are listed and assigned, and the history says who did what, across crashes', async () => {
  const object = await probe({ options: { history: true } });
  await object.start('review', { amount: 1 }, { id: 'one', by: 'clerk' });
  const [task] = (await object.tasks({ assignee: null })).items;
  await object.assign(task.id, 'first', { ifUnassigned: true, by: 'first' });
  await crash();
  await assert.rejects(object.assign(task.id, 'second', { ifUnassigned: true }), { code: 'IN_USE' });
  await assert.rejects(object.forget('one'), { code: 'IN_USE' });
  assert.equal((await object.deployments()).find(({ processId }) => processId === 'review').instances, 1);
  await object.setVariables('one', { amount: 2 }, { by: 'editor' });
  await object.complete(task.id, { approved: true }, { by: 'approver' });
  await object.start('review', {}, { id: 'two' });
  await object.cancel('two', { by: 'canceller' });
  await crash();

  const { items } = await object.find();
  assert.deepEqual(
    items.map(({ id, status }) => `${id} ${status}`),
    ['two terminated', 'one completed'],
  );
  const actors = async (id) => [...new Set((await object.inspect(id)).events.flatMap(({ actor }) => actor?.by ?? []))];
  assert.deepEqual(
    [await actors('one'), await actors('two')],
    [['clerk', 'first', 'editor', 'approver'], ['canceller']],
  );
  await object.forget('one');
  assert.deepEqual([await object.inspect('one'), await object.status('one')], [undefined, undefined]);
  await object.dropSettings();
  await object.forget('two');
  await until('the storage is deleted', () => isEmptied(object));
});

test('a history keeps its object until it expires, and reading an empty one stores nothing', async () => {
  const object = await probe({
    options: { history: { keep: 'P1D' }, keepOutcomes: 0, eventTypes: ['engine.restored'] },
    feeds: true,
  });
  assert.deepEqual(await object.find(), { items: [] });
  assert.ok(await isEmptied(object));
  await object.start('instant', { amount: 2 }, { id: 'one' });
  await crash();
  assert.deepEqual((await object.inspect('one')).variables, { amount: 2, doubled: 4 });
  const { alarm } = await object.pending();
  assert.ok(Math.abs(alarm - Date.now() - 86_400_000) < 300_000, 'the alarm is set for the expiry');
  assert.deepEqual(object.log(), []);
});

test('onEvents gets every event in order, though it fails and the object crashes, and nothing wakes it but its alarm', async () => {
  const options = { history: true, lease: 200 };
  const object = await probe({ options, feeds: true });
  await object.sql('CREATE TABLE refusing (n)');
  await object.start('review', {}, { id: 'one' });
  await object.cancel('one');
  await until('it was tried again', () => object.log().filter((line) => line === 'error refused').length >= 2);
  const { events } = await object.inspect('one');
  const taken = () =>
    object.log().flatMap((line) => (line.startsWith('events ') ? line.slice(7).split(',').map(Number) : []));
  assert.deepEqual(taken(), []);

  await object.restart({ options, feeds: true, accepts: true });
  await crash();
  await until('all have arrived', () => taken().includes(events.at(-1).seq));
  assert.deepEqual(
    [...new Set(taken())],
    events.map(({ seq }) => seq),
  );
  await until('the feed is empty', async () => (await object.sql('SELECT key FROM bpmn_feed')).length === 0);
});

test('eventTypes chooses the events, and an object with nothing else is deleted once they are taken', async () => {
  const options = { keepOutcomes: 0, eventTypes: ['instance.completed'] };
  const object = await probe({ options, feeds: true });
  await object.dropSettings();
  await object.start('instant', { amount: 1 });
  await until('it is taken', () => object.log().length > 0);
  await until('the storage is deleted', () => isEmptied(object));
  assert.match(object.log().join('|'), /^events \d+$/);
  await object.restart({ options });
  await assert.rejects(object.find(), { code: 'INVALID_ARGUMENT', message: /eventTypes/ });
});
