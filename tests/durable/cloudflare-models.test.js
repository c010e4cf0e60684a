// What a DurableEngine does when its `models` change between two of its lives.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { flow, line, service, user } from '../node/support.js';
import { isolate, onTimer } from './metered/client.js';
import { until } from './servers.js';

const other = line('other', user('work'));
const call = (processId) => `<callActivity id="call" calledElement="${processId}"/>`;
const elements = async (object) => (await object.waiting()).map(({ elementId }) => elementId);

/** Whether any of the engine's records has this text. */
async function stores(object, text) {
  return (await object.sql(`SELECT 1 FROM bpmn_records WHERE instr(value, '${text}')`)).length > 0;
}

test('a process that has left the models starts no more, finishes its instances, and is then removed', async (t) => {
  const ticking = onTimer(line('ticking', user('ticked')), 'timeCycle', 'R/PT0.1S');
  const object = await (await isolate(t))({ models: [ticking, other] });
  await object.start('other');
  await until('it has started', async () => (await elements(object)).includes('ticked'));
  await object.evict({ models: [other] });

  const waits = await object.waiting({ elementId: 'ticked' });
  assert.equal(await object.storage('getAlarm'), null);
  await object.ringAfter(60_000);
  await assert.rejects(object.start('ticking'), { code: 'NOT_FOUND' });
  assert.deepEqual(await object.waiting({ elementId: 'ticked' }), waits);
  assert.ok(await stores(object, 'timeCycle'));

  for (const { id } of waits) await object.complete(id);
  assert.equal((await object.status(waits[0].instanceId)).status, 'completed');
  await until('the model is removed', async () => !(await stores(object, 'timeCycle')));
  await object.evict();
  assert.deepEqual(await elements(object), ['work']);
});

test('an object that only a timer start kept is freed when that has left the models', async (t) => {
  const hourly = onTimer(line('hourly', service('quick')), 'timeCycle', 'R/PT1H');
  const object = await (await isolate(t))({ models: [hourly] });
  await object.waiting();
  assert.ok((await object.storage('getAlarm')) > Date.now());
  await object.evict({ models: [other] });
  await object.ringAfter(7_200_000);
  await until('the storage is empty', async () => (await object.tables()).length === 0);
});

test('a live instance can still call a process that has left the models', async (t) => {
  const models = [line('parent', user('before'), call('child')), line('child', user('inside'))];
  const object = await (await isolate(t))({ models });
  await object.start('parent');
  await object.evict({ models: [other] });
  await object.complete((await object.waiting())[0].id);
  await object.evict();
  assert.deepEqual(await elements(object), ['inside']);
});

test('two listed versions of a process stay two, and an old one that is not listed goes with its last instance', async (t) => {
  const [first, second, third] = ['first', 'second', 'third'].map((id) => line('p', user(`${id}Task`)));
  const object = await (await isolate(t))({ models: [first, second] });
  const { id } = await object.start('p');
  await object.bill();
  await object.evict();
  await assert.rejects(object.start('p', {}, { version: 3 }), { code: 'NOT_FOUND' });
  assert.deepEqual(await object.bill(), { rows: 0, alarms: 0 });

  await object.evict({ models: [first, third] });
  await object.start('p', {}, { version: 1 });
  await object.start('p');
  assert.deepEqual(await elements(object), ['secondTask', 'firstTask', 'thirdTask']);
  await object.cancel(id);
  await until('the version is removed', async () => !(await stores(object, 'secondTask')));
});

test('if one model is refused, nothing that is stored changes', async (t) => {
  const object = await (await isolate(t))({ models: [other] });
  await object.start('other');
  await object.bill();
  await object.evict({ models: [line('fresh', user('work')), 'not a model'] });
  await assert.rejects(object.waiting(), { code: 'INVALID_MODEL', message: /models\[1\]/ });
  assert.deepEqual(await object.bill(), { rows: 0, alarms: 0 });
});

test('a process that has left the models takes no message or signal, and its timer goes on if it comes back', async (t) => {
  const startedBy = (id, definition) =>
    line(id, user(`${id}Task`))
      .replace('<startEvent id="start"/>', `<startEvent id="start">${definition}</startEvent>`)
      .replace('<process', '<message id="letter" name="letter"/><signal id="bell" name="bell"/>$&');
  const models = [
    startedBy('mailed', '<messageEventDefinition messageRef="letter"/>'),
    startedBy('rung', '<signalEventDefinition signalRef="bell"/>'),
    onTimer(line('hourly', user('hourlyTask')), 'timeCycle', 'R/PT1H'),
  ];
  const object = await (await isolate(t))({ models });
  const triggerAll = async () => {
    await object.publish({ message: 'letter', ttl: 0 });
    await object.publish({ signal: 'bell' });
    await object.ringAfter(3_600_000);
    return (await elements(object)).length;
  };
  assert.equal(await triggerAll(), 3);
  await object.evict({ models: [] });
  assert.equal(await triggerAll(), 3);
  await object.evict({ models });
  assert.ok((await triggerAll()) >= 6);
  assert.ok((await object.waiting({ elementId: 'hourlyTask' })).length > 1);
});

test('a live instance can still start its partner by a message flow', async (t) => {
  const collaboration = line('asker', user('before'), '<sendTask id="ask"/>').replace(
    '</definitions>',
    `<process id="partner" isExecutable="true">
      <startEvent id="asked"><messageEventDefinition/></startEvent>${user('answer')}${flow('asked', 'answer')}
    </process>
    <collaboration id="both">
      <participant id="one" processRef="asker"/><participant id="two" processRef="partner"/>
      <messageFlow id="question" sourceRef="ask" targetRef="asked"/>
    </collaboration>$&`,
  );
  const object = await (await isolate(t))({ models: [collaboration] });
  await object.start('asker');
  await object.evict({ models: [other] });
  await object.complete((await object.waiting())[0].id);
  assert.deepEqual(await elements(object), ['answer']);
});

test('a decision or a process that has left the models is kept only while a live instance may name it', async (t) => {
  const decision = (
    id,
    result,
  ) => `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" namespace="urn:test">
    <decision id="${id}"><literalExpression><text>"${result}"</text></literalExpression></decision></definitions>`;
  const camunda = (model) => model.replace('<definitions', '$& xmlns:camunda="http://camunda.org/schema/1.0/bpmn"');
  const rule =
    '<businessRuleTask id="rule" camunda:decisionRef="price" camunda:resultVariable="price" camunda:mapDecisionResult="singleEntry"/>';
  const pricing = camunda(line('pricing', user('before'), rule));
  const dynamic = camunda(line('dynamic', user('before'), call('${target}')));
  const spare = line('spare', user('spareTask'));
  const models = [pricing, dynamic, spare, decision('price', 'dear'), decision('unused', 'idle')];
  const newObject = await isolate(t);

  const object = await newObject({ models });
  const { id } = await object.start('pricing');
  await object.evict({ models: [other, decision('price', 'older'), decision('price', 'cheap')] });
  await object.waiting();
  await object.evict({ models: [other] });
  const [wait] = await object.waiting();
  const kept = () => Promise.all(['cheap', 'dear', 'older', 'idle', 'spareTask'].map((text) => stores(object, text)));
  assert.deepEqual(await kept(), [true, false, false, false, false]);
  await object.complete(wait.id);
  assert.deepEqual((await object.status(id)).variables, { price: 'cheap' });
  await until('the decision is removed', async () => !(await stores(object, 'cheap')));

  const caller = await newObject({ models });
  await caller.start('dynamic', { target: 'spare' });
  await caller.evict({ models: [other] });
  await caller.complete((await caller.waiting())[0].id);
  assert.deepEqual(await elements(caller), ['spareTask']);
});

test("a timer start follows the object's time zone", async (t) => {
  const newYear = onTimer(line('newYear', user('work')), 'timeCycle', '0 0 0 1 1 ?');
  const object = await (await isolate(t))({ models: [newYear], options: { timeZone: 'Asia/Tokyo' } });
  await object.waiting();
  assert.match(new Date(await object.storage('getAlarm')).toISOString(), /-12-31T15:00:00/);
});

test('with migrateOnWake instances follow the models, and those that cannot are reported and stay', async (t) => {
  const object = await (await isolate(t))({ models: [line('p', user('a'), user('oldTask'))] });
  const ahead = await object.start('p');
  await object.complete((await object.waiting())[0].id);
  await object.start('p');
  const models = [line('p', user('a'), user('newTask'))];
  const versions = async () => (await object.find()).items.map(({ version }) => version);

  await object.evict({ models, options: { migrateOnWake: true } });
  assert.deepEqual(await versions(), [2, 1]);
  assert.deepEqual(await object.log(), ['error INVALID_ARGUMENT']);
  assert.equal((await object.migrate([ahead.id])).refused[0].diagnostics[0].elementId, 'oldTask');

  await object.evict({ models, options: { migrateOnWake: { map: { oldTask: 'newTask' } } } });
  assert.deepEqual(await elements(object), ['newTask', 'a']);
  await until('the old version is removed', async () => !(await stores(object, 'oldTask')));
  await object.evict();
  assert.deepEqual(await versions(), [2, 2]);
});

test('an object moves an instance to another process, moves its token, and skips its incident', async (t) => {
  const object = await (await isolate(t))({ models: [other, line('q', user('work'), user('last'))] });
  const { id } = await object.start('other');
  await object.migrate([id], { to: { processId: 'q' } });
  await object.modify(id, { cancel: ['work'], startBefore: ['last'] });
  await object.evict();
  await object.migrate([id], { to: { processId: 'other' }, map: { last: 'work' } });
  await object.fail((await object.waiting())[0].id, 'broken');
  await object.skip((await object.waiting())[0].id, { n: 1 });
  const { processId, status, variables } = await object.status(id);
  assert.deepEqual([processId, status, variables], ['other', 'completed', { n: 1 }]);
});
