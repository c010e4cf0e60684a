// Jobs and outcomes cross from the core as numbers. What a user gets must be what the core itself would say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWith, fork, line, service, slowHandler, user } from './support.js';

const ZEEBE = 'xmlns="http://camunda.org/schema/zeebe/1.0"';
const serviceWith = (id, settings) =>
  `<serviceTask id="${id}"><extensionElements>${settings}</extensionElements></serviceTask>`;

test('the ids of handles and jobs are those of the core, at any number', async (t) => {
  const engine = await engineWith(t, line('p', service('a')));
  const { handler, calls } = slowHandler();
  engine.handle('a', handler);
  const instances = Array.from({ length: 1111 }, (_, at) => engine.start('p', {}, at % 7 ? {} : { id: `"${at}\n` }));
  const expected = engine.waiting().map(({ id, instanceId }) => [id, instanceId]);
  assert.deepEqual(
    calls.map(({ job }) => [job.id, job.instanceId]),
    expected,
  );
  assert.deepEqual(
    instances.map(({ id }) => id),
    expected.map(([, instanceId]) => instanceId),
  );
  for (const instance of instances) assert.equal(engine.instance(instance.id), instance);
});

test("after a restore, ids begin as the snapshot's do, and a handle follows its id to another number", async (t) => {
  const model = line('p', user('u'));
  const [source, engine] = [await engineWith(t, model), await engineWith(t, model)];
  const other = source.start('p');
  source.start('p', { from: 'source' }, { id: 'kept' });
  const kept = engine.start('p', {}, { id: 'kept' });
  const lost = engine.start('p');
  await engine.restore(source.snapshot());

  assert.equal(lost.error.code, 'DISCARDED');
  assert.equal(engine.instance('kept'), kept);
  assert.equal(engine.start('p').id, source.start('p').id);
  engine.instance(other.id).cancel();
  assert.equal(kept.status, 'active');
  engine.complete(kept.waiting()[0].id);
  assert.deepEqual(await kept.finished, { status: 'completed', variables: { from: 'source' } });
});

test("each job has its own type and headers, though its element's are sent once", async (t) => {
  const settings = `<taskDefinition ${ZEEBE} type="=kind"/>
    <taskHeaders ${ZEEBE}><header key="queue" value="slow"/></taskHeaders>`;
  const engine = await engineWith(t, line('p', serviceWith('a', settings)));
  const seen = [];
  engine.handle('*', ({ type, headers }) => {
    seen.push(`${type}:${headers.queue}`);
    headers.queue = 'changed';
  });
  for (const kind of ['mail', 'print', 'mail']) engine.start('p', { kind });
  assert.deepEqual(seen, ['mail:slow', 'print:slow', 'mail:slow']);
});

test('jobs name their elements when there are more of those than are remembered', async (t) => {
  const ids = Array.from({ length: 4500 }, (_, at) => `a${at}`);
  const engine = await engineWith(t, fork('p', ...ids.map(service)));
  const seen = [];
  engine.handle('*', ({ elementId }) => void seen.push(elementId));
  for (let round = 0; round < 2; round++) await engine.start('p').finished;
  assert.deepEqual(seen, [...ids, ...ids]);
});
