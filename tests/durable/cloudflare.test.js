// DurableEngine on workerd, under the oldest compatibility date that has RPC.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { line, user } from '../node/support.js';
import { objectStorage } from './contract.js';
import { everyHistory, storedHistory } from './history-contract.js';
import { call, probesOn } from './probe/client.js';
import { bundle, until, workerServer } from './servers.js';

const worker = await bundle('tests', 'durable', 'probe');
const server = workerServer(worker, {});
before(() => server.start());
after(() => server.kill());

const probe = probesOn(server);
const crash = () => server.kill().then(() => server.start());
const ended = (object, id) => until('it has ended', () => object.status(id).then((one) => one.endedAt && one));
const refuseInserts = (table) =>
  `CREATE TRIGGER broken BEFORE INSERT ON ${table} BEGIN SELECT RAISE(ABORT, 'no room'); END`;

for (const name of Object.keys({ ...everyHistory, ...storedHistory })) {
  test(`on a Durable Object's storage a history ${name}`, async () => void (await (await probe()).check(name)));
}

for (const name of Object.keys(objectStorage)) {
  test(`on a Durable Object's storage the store ${name}`, async () => void (await (await probe()).check(name)));
}

test('start, waiting, setVariables, complete and status each leave what they answered on disk', async () => {
  const object = await probe();
  const started = await object.start('review', { amount: 1 });
  const { id } = started;
  assert.deepEqual(started, { id, processId: 'review', status: 'active', variables: { amount: 1 } });
  await object.setVariables(id, { amount: 2 });
  await crash();
  const [wait] = await object.waiting({ instanceId: id, kind: 'user' });
  await object.complete(wait.id, { approved: true });
  await crash();
  const { endedAt, ...outcome } = await object.status(id);
  assert.deepEqual(outcome, { ...started, status: 'completed', variables: { amount: 2, approved: true } });
  assert.ok(Math.abs(Date.now() - endedAt) < 120_000);
  assert.deepEqual([await object.waiting(), await object.status('unknown')], [[], undefined]);
});

test('starting a known id again starts nothing, at once or after its end', async () => {
  const object = await probe();
  const answers = await Promise.all([1, 2, 3].map((amount) => object.start('review', { amount }, { id: 'a' })));
  assert.deepEqual([answers, (await object.waiting()).length], [[answers[0], answers[0], answers[0]], 1]);
  const done = await object.start('instant', { amount: 2 }, { id: 'b\0' });
  assert.deepEqual([done.status, done.variables.doubled], ['completed', 4]);
  assert.deepEqual(await object.start('instant', { amount: 5 }, { id: 'b\0' }), done);
  await assert.rejects(object.start('review', {}, { id: 'b\0' }), { code: 'ALREADY_EXISTS' });
});

test('publish buffers, delivers and drops a repeat, across lives of the object', async () => {
  const object = await probe();
  const message = { message: 'note', id: 'm', variables: { text: 'hello' } };
  assert.equal((await object.publish(message)).outcome, 'buffered');
  await object.restart();
  assert.deepEqual((await object.start('receiver')).variables, { text: 'hello' });
  const { id } = await object.start('receiver');
  assert.equal((await object.publish(message)).outcome, 'duplicate');
  assert.deepEqual(await object.publish({ message: 'note' }), { outcome: 'delivered', instanceIds: [id] });
});

test('fail with a code goes to the model; without one it is an incident, which retry resumes', async () => {
  const object = await probe();
  const { id } = await object.start('caught');
  const only = async () => (await object.waiting())[0];
  await object.fail((await only()).id, 'the printer is on fire');
  const incident = await only();
  assert.deepEqual([incident.kind, incident.error.code], ['incident', 'JOB_FAILED']);
  await object.retry(incident.id);
  await object.fail((await only()).id, { code: 'NO', variables: { reason: 'too dear' } });
  const { status, variables } = await object.status(id);
  assert.deepEqual([status, variables.reason], ['completed', 'too dear']);
});

test('activate starts an element of an ad-hoc sub-process for good', async () => {
  const object = await probe();
  const { id } = await object.start('selected');
  await object.activate(id, 'work', { n: 1 });
  await object.restart();
  const [{ elementId, variables }] = await object.waiting();
  assert.deepEqual([elementId, variables.n], ['work', 1]);
});

test('a cancelled or failed instance keeps its variables and error, and cancel can be repeated', async () => {
  const object = await probe({ options: { onFault: 'fail' } });
  const { id } = await object.start('review', { amount: 1 });
  await object.cancel(id);
  await object.cancel(id);
  const [cancelled, failed] = [await object.status(id), await object.start('instant', { other: 1 })];
  assert.deepEqual([cancelled.status, cancelled.variables], ['terminated', { amount: 1 }]);
  assert.deepEqual([failed.status, failed.variables, failed.error.code], ['failed', { other: 1 }, 'EXPRESSION_FAILED']);
});

test('the codes of refusals survive RPC, and under a recent date as a property too', async (t) => {
  const object = await probe();
  for (const method of ['start', 'complete', 'retry', 'cancel'])
    await assert.rejects(object[method]('x'), { code: 'NOT_FOUND' });
  await assert.rejects(object.fail('x', 'why'), { code: 'NOT_FOUND' });
  for (const refused of [
    () => object.status(1),
    () => object.publish({}),
    () => object.start('review', {}, { id: 'x'.repeat(3000) }),
  ]) {
    await assert.rejects(refused, { code: 'INVALID_ARGUMENT' });
  }
  for (const options of [{ keep: 1 }, { lease: 0 }, { keepOutcomes: 'soon' }]) {
    await assert.rejects((await probe({ options })).waiting(), { code: 'INVALID_ARGUMENT' });
  }
  await assert.rejects(object.sql('nonsense'), (error) => error.code === undefined);

  const recent = workerServer({ ...worker, compatibility_date: '2026-04-26' }, {});
  t.after(() => recent.kill());
  await assert.rejects(call(await recent.start(), 'a', 'start', ['x']), { code: 'NOT_FOUND', own: 'NOT_FOUND' });
});

test('an outcome over the row limit is kept, and an expired one is removed with no request', async () => {
  const object = await probe();
  const text = '€'.repeat(1_000_000);
  const { id } = await object.start('instant', { amount: 1, text });
  assert.ok((await object.status(id)).variables.text === text);
  await object.restart({ options: { keepOutcomes: 'PT0.5S' } });
  await object.start('instant', { amount: 1 });
  const count = 'SELECT (SELECT count(*) FROM bpmn_outcomes) + (SELECT count(*) FROM bpmn_ends) AS n';
  await until('the rows are gone', async () => (await object.sql(count))[0].n === 0);
  assert.equal(await object.status(id), undefined);
  await until('no alarm is left', async () => (await object.pending()).alarm === null);
});

test('a timer is the alarm and no timeout; it fires once, however often the alarm rings', async () => {
  const object = await probe();
  const { id } = await object.start('late');
  const { alarm, timeouts } = await object.pending();
  assert.deepEqual([alarm > Date.now() + 1e10, timeouts], [true, 0]);
  await object.restart({ options: { keepOutcomes: 0 } });
  assert.equal((await object.pending()).alarm, alarm, 'the constructor leaves it alone');
  await object.cancel(id);
  assert.deepEqual([(await object.pending()).alarm, await object.status(id)], [null, undefined]);

  await object.start('soon');
  await Promise.all([object.ring(), object.ring()]);
  await until('the timer has fired', () => object.log().length > 0);
  await Promise.all([object.ring(), object.ring()]);
  assert.deepEqual([object.log().length, await object.waiting()], [1, []]);
});

test('a timer interrupts a handler that never returns', async () => {
  const object = await probe();
  const { id } = await object.start('impatient');
  assert.equal((await ended(object, id)).status, 'completed');
});

test('a job that a crash cut short runs again with its id, with no request', async () => {
  const object = await probe({ options: { lease: 300 } });
  const { id } = await object.start('stall');
  await until('the job runs', () => object.log().length > 0);
  await crash();
  await until('the job runs again', () => object.log().length > 1);
  await object.ring();
  const [wait] = await object.waiting();
  assert.deepEqual(object.log(), [`job ${wait.id}`, `job ${wait.id}`]);
  await object.cancel(id);
});

test('if the outcome cannot be written the instance stays, and the next call has a new engine', async () => {
  const object = await probe();
  const { id } = await object.start('review');
  const [wait] = await object.waiting();
  // The first outcome makes the table.
  await object.start('instant', { amount: 1 });
  await object.sql(refuseInserts('bpmn_outcomes'));
  await assert.rejects(object.complete(wait.id), { code: 'STORE_FAILED', message: /no room/ });
  assert.equal((await object.status(id)).status, 'active');
  await object.sql('DROP TRIGGER broken');
  await object.complete(wait.id);
  assert.equal((await object.status(id)).status, 'completed');
});

test('a timer whose write fails fires when the storage works again, with no request', async () => {
  const object = await probe({ options: { lease: 200 } });
  await object.start('review');
  await object.sql(refuseInserts('bpmn_records').replace(' BEGIN', ` WHEN instr(NEW.value, '"node":"log"') BEGIN`));
  await object.start('soon');
  await until('it has failed repeatedly', () => object.log().length > 4);
  assert.deepEqual([...new Set(object.log())], ['error STORE_FAILED']);
  await object.sql('DROP TRIGGER broken');
  await until('the job runs', () => object.log().some((text) => text.startsWith('job')));
});

test('a thrown message is forwarded until its receiver takes it, across a crash', async () => {
  const receiver = await probe({ models: ['not a model'] });
  await assert.rejects(receiver.waiting(), { code: 'INVALID_MODEL' });
  const sender = await probe({ receiver: receiver.name, options: { lease: 200 } });
  await sender.start('sender');
  const attempts = () => sender.log().filter((text) => text.startsWith('forward'));
  await until('it is tried again', () => attempts().length > 1);
  await crash();
  await receiver.restart();
  await until('the outbox is empty', async () => (await sender.sql('SELECT key FROM bpmn_outbox')).length === 0);
  const statuses = [(await receiver.start('receiver')).status, (await receiver.start('receiver')).status];
  assert.deepEqual([statuses, new Set(attempts()).size], [['completed', 'active'], 1]);
});

test('a changed model serves new instances, and running ones keep theirs', async () => {
  const object = await probe({ models: [line('p', user('old'))] });
  await object.start('p');
  await object.restart({ models: [line('p', user('new'))] });
  await object.start('p');
  assert.deepEqual(
    (await object.waiting()).map(({ elementId }) => elementId),
    ['old', 'new'],
  );
});
