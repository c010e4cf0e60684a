import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catchMessage, engineWith, line, record, service, task, user } from './support.js';

const APPROVE = `<userTask id="approve" name="Approve" xmlns:bw="urn:bpmn-wasm:1"><extensionElements>
  <bw:assignment candidateGroups="sales" dueDate="P1D" followUpDate="2030-01-01T00:00" priority="80"/>
  <bw:header key="team" value="north"/><bw:form>{"components": []}</bw:form>
</extensionElements></userTask>`;

test('a task has all that an inbox shows, and can be claimed once', async (t) => {
  const engine = await engineWith(t, line('p', APPROVE), { clock: 'manual', now: 5, timeZone: 'Europe/Berlin' });
  const variables = { list: Array(2000).fill(1) };
  engine.start('p', variables, { id: 'a' });
  const { items } = engine.tasks({ candidate: { user: 'ann', groups: ['sales'] }, assignee: null });
  const { id } = items[0];
  assert.deepEqual(JSON.parse(JSON.stringify(items)), [
    {
      id,
      kind: 'user',
      instanceId: 'a',
      processId: 'p',
      elementId: 'approve',
      elementName: 'Approve',
      trackId: 'a:1',
      since: 5,
      variables,
      candidateGroups: ['sales'],
      due: 86_400_005,
      followUp: Date.parse('2029-12-31T23:00Z'),
      priority: 80,
      headers: { team: 'north' },
      form: { components: [] },
    },
  ]);
  engine.assign(id, 'ann', { ifUnassigned: true });
  assert.throws(() => engine.assign(id, 'bob', { ifUnassigned: true }), {
    code: 'IN_USE',
    details: { assignee: 'ann' },
  });
  assert.deepEqual(
    [engine.tasks({ assignee: null }).items.length, engine.tasks({ assignee: 'ann' }).items.length],
    [0, 1],
  );
  engine.assign(id, null);
  assert.equal(engine.tasks({ assignee: null }).items.length, 1);
});

test('pages of tasks neither miss nor repeat one while others are completed', async (t) => {
  const engine = await engineWith(t, line('p', user('u')));
  const ids = Array.from({ length: 120 }, () => engine.start('p').id);
  const seen = [];
  let after;
  do {
    const { items, next } = engine.tasks({ after });
    seen.push(...items.map(({ instanceId }) => instanceId));
    engine.complete(items.at(-1).id);
    after = next;
  } while (after);
  assert.deepEqual(seen, ids);
});

test('without a history, only live instances are found and inspected', async (t) => {
  const xml = line('p', service('s'));
  const engine = await engineWith(t, xml, { clock: 'manual', onFault: 'incident' });
  const [stuck, ended] = ['a', 'b'].map((id) => engine.start('p', { n: 1 }, { id }));
  engine.fail(stuck.waiting()[0].id, new Error('no'));
  ended.cancel();
  const summary = { id: 'a', processId: 'p', version: 1, status: 'active', startedAt: 0, incidents: 1 };
  assert.deepEqual(await engine.find(), { items: [summary] });
  assert.deepEqual(await engine.find({ status: 'terminated' }), { items: [] });
  assert.deepEqual(await engine.inspect('a'), {
    ...summary,
    variables: { n: 1 },
    waits: stuck.waiting(),
    document: xml,
    events: [],
  });
  assert.equal(await engine.inspect('b'), undefined);
  assert.deepEqual(engine.deployments(), [{ processId: 'p', version: 1, instances: 1, jobTypes: ['s'] }]);
});

test('a wrong filter is refused by name', async (t) => {
  const engine = await engineWith(t, line('p', service('s')));
  const refusal = (option) => ({ code: 'INVALID_ARGUMENT', details: { option } });
  await assert.rejects(engine.find({ after: 'x' }), refusal('filter.after'));
  await assert.rejects(engine.find({ limit: 0 }), refusal('filter.limit'));
  assert.throws(() => engine.tasks({ candidate: { group: 'a' } }), refusal('filter.candidate.group'));
  const [job] = engine.start('p').waiting();
  assert.throws(() => engine.assign(job.id), refusal('assignee'));
  assert.throws(() => engine.assign(job.id, 'ann'), { code: 'INVALID_ARGUMENT' });
  assert.throws(() => engine.complete(job.id, {}, { user: 'ann' }), refusal('options.user'));
  assert.deepEqual(await engine.find({ key: '\ud800' }), { items: [] });
});

test('each call that changes an instance can say who made it, and a refused one leaves no name behind', async (t) => {
  const engine = await engineWith(t, line('p', catchMessage('m'), user('u'), service('s')), { onFault: 'incident' });
  const events = record(engine);
  const instance = engine.start('p', {}, { by: 'start' });
  const waitId = () => instance.waiting()[0].id;
  assert.throws(() => engine.complete('none', {}, { by: 'refused' }), { code: 'NOT_FOUND' });
  instance.setVariables({ n: 0 });
  engine.publish({ message: 'm', by: 'publish' });
  engine.assign(waitId(), 'ann', { by: 'assign' });
  engine.complete(waitId(), {}, { by: 'complete' });
  engine.fail(waitId(), 'no', { by: 'fail' });
  engine.retry(waitId(), undefined, { by: 'retry' });
  instance.setVariables({ n: 1 }, { by: 'set' });
  instance.cancel({ by: 'cancel', reason: 'withdrawn' });
  const firsts = events.filter(
    ({ actor }, at) => actor && events.findIndex((event) => event.actor?.by === actor.by) === at,
  );
  assert.deepEqual(
    firsts.map(({ actor, type }) => `${actor.by} ${type}`),
    [
      'start instance.started',
      'publish message.delivered',
      'assign task.assigned',
      'complete wait.closed',
      'fail wait.closed',
      'retry wait.closed',
      'set variables.changed',
      'cancel wait.closed',
    ],
  );
  assert.deepEqual(events.at(-1).actor, { by: 'cancel', reason: 'withdrawn' });
});

test('events name the right elements after very many others, and after a redeploy', async (t) => {
  const tasks = (prefix) => Array.from({ length: 6000 }, (_, at) => task(`${prefix}${at}`));
  const engine = await engineWith(t, []);
  const events = record(engine);
  for (const prefix of ['a', 'b']) {
    await engine.deploy(line('p', ...tasks(prefix)));
    for (let run = 0; run < 2; run++) {
      await engine.start('p').finished;
      const entered = events.splice(0).filter(({ type }) => type === 'element.entered');
      assert.deepEqual(
        entered.slice(1, -1).map(({ elementId }) => task(elementId)),
        tasks(prefix),
      );
    }
    engine.undeploy('p');
  }
});
