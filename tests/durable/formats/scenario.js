// One story in two halves: `begin` leads to the moment that is stored, and `ACTIONS` lead from there to the end.
import { DOCUMENTS, versioned } from './models.js';

const HOUR = 3_600_000;
const SPINNERS = 32;

export const OPTIONS = { clock: 'manual', now: Date.UTC(2030, 0, 5), seed: 7, onFault: 'incident' };

/** It fills more than one row of SQLite, and a surrogate pair lies across the end of a row or next to it. */
export const LARGE_TEXT = '😀'.repeat(300_000);

const waitAt = (engine, instanceId, elementId, index = 0) => engine.waiting({ instanceId, elementId })[index].id;

const complete = (instanceId, elementId, variables) => (engine) =>
  engine.complete(waitAt(engine, instanceId, elementId), variables);

const retry = (instanceId, variables) => (engine) =>
  engine.retry(engine.waiting({ instanceId, kind: 'incident' })[0].id, variables);

const publish = (event) => (engine) => engine.publish(event).outcome;

/** Leaves the engine in the middle of a run, with a later task still to move the tokens on. */
export async function begin(engine, { rounds, text }) {
  const start = (processId, variables, options) => engine.start(processId, variables, { id: processId, ...options });
  const finish = (...where) => complete(...where)(engine);
  const fail = (instanceId, elementId) => engine.fail(waitAt(engine, instanceId, elementId), new Error('it is down'));
  for (const [document, options] of DOCUMENTS) await engine.deploy(document, options);

  start('reminded', { reminders: 0, flag: false, flags: 0 }).setVariables({ flag: true });
  engine.publish({ message: 'forgotten', ttl: 1 });
  await engine.advance(HOUR);

  for (const version of [1, 2]) {
    await engine.deploy(versioned(version));
    start('versioned', {}, { id: `version-${version}` });
  }
  for (const id of ['assigned', 'weekly', 'sleeping', 'adHoc', 'stuck', 'unarmed', 'caller']) start(id);
  finish('adHoc', 'a');
  start('review', { text, nested: { list: [1.5, null, true, 'é "\n'] } }, { id: 'large' });
  start('patient', { ready: false });
  start('listed', { items: ['x', 'y', 'z'] });
  engine.complete(waitAt(engine, 'listed', 'each', 1), { result: 'before' });
  for (const id of ['joining', 'either', 'owing', 'undecided']) {
    start(id, { joined: 0 });
    finish(id, 'a');
  }

  start('job', { weight: 2 });
  start('job', { weight: 3 }, { id: 'failed-job' });
  fail('failed-job', 'ship');
  start('retried');
  fail('retried', 'charge');
  start('unprepared', { order: null });
  start('lost', { way: false });
  start('mapped', { order: null });
  finish('mapped', 'answer', { price: 4 });

  start('booking', { undone: [] }, { id: 'booked' });
  for (const id of ['booking', 'hasty']) {
    start(id, { undone: [] });
    finish(id, 'regret');
  }

  start('keyed', { order: 'o-1' });
  engine.publish({ message: 'open', key: 'door' });
  start('gathering');
  engine.publish({ message: 'both', instanceId: 'gathering', variables: { early: true } });
  start('late', {}, { id: 'by-key', key: 'k' });
  engine.publish({ message: 'letter', key: 'k', id: 'letter-1', variables: { letter: 'by key' }, ttl: 'P30D' });
  start('late', {}, { id: 'by-id' });
  engine.publish({ message: 'letter', instanceId: 'by-id', variables: { letter: 'by id' }, ttl: 'P30D' });
  start('addressee');
  start('sender');

  const fields = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`field${at}`, 'f'.repeat(450)]));
  start('wide', { undone: 0, items: Array.from({ length: 18 }, (_, at) => 'i'.repeat(at * 32)), ...fields });
  await engine.flush();
  for (let count = 0; count < 17; count++) finish('wide', 'each', { result: 'r'.repeat(count * 40) });
  start('dated');
  engine.assign(waitAt(engine, 'dated', 'work'), 'clerk', { by: 'manager', reason: 'holiday' });
  start('selected');
  start('carrying');

  engine.pauseAt(['held']);
  start('sketch');
  engine.pauseAt([]);

  for (let lead = 0; lead < SPINNERS; lead++) start('spinning', { lead, round: 0, rounds }, { id: `spinner-${lead}` });
  await engine.idle();
  engine.publish({ signal: 'go' });
}

/** What an action returns is compared too. */
export const ACTIONS = {
  'repeat a message': publish({ message: 'letter', id: 'letter-1' }),
  decide: (engine) => engine.decide('double', { n: 21 }),
  'count the messages': (engine) => [engine.stats().inbox, engine.stats().droppedMessages],
  'take the message with a key': complete('by-key', 'prepare'),
  'take the message for an instance': complete('by-id', 'prepare'),
  'take the message of a message flow': complete('addressee', 'prepare'),
  'publish for a key that is held': publish({ message: 'open', key: 'door', ttl: 0 }),
  'publish for the key of an instance': publish({ message: 'shut', key: 'door' }),
  'publish for the key of a wait': publish({ message: 'paid', key: 'o-1', variables: { paid: true } }),
  'send the second trigger': publish({ signal: 'bell', variables: { late: true } }),
  'meet a condition': (engine) => engine.instance('patient').setVariables({ ready: true }),
  'leave a condition true': (engine) => engine.instance('reminded').setVariables({ flag: true, other: 1 }),
  'complete a job': complete('job', 'ship', { shipped: true }),
  'retry a job': retry('failed-job'),
  'complete that job': complete('failed-job', 'ship'),
  'retry an output mapping': retry('mapped', { order: { amount: 3 } }),
  'retry an input mapping': retry('unprepared', { order: { amount: 3 } }),
  'retry a split': retry('lost', { way: true }),
  'retry a join': retry('undecided', { urgent: true }),
  'retry arming a timer': retry('unarmed', { delay: 'PT1H' }),
  'reach the joins': (engine) => {
    for (const id of ['joining', 'either', 'owing', 'undecided']) complete(id, 'b')(engine);
  },
  'complete the first iteration': complete('listed', 'each', { result: 'first' }),
  'complete the last iteration': complete('listed', 'each', { result: 'last' }),
  'complete the second ad-hoc task': complete('adHoc', 'b'),
  'complete the third ad-hoc task': complete('adHoc', 'c'),
  'begin to compensate': complete('booked', 'regret'),
  'go on compensating': (engine) => {
    for (const id of ['booked', 'booking', 'hasty']) complete(id, 'refund')(engine);
  },
  choose: (engine) => engine.choose(waitAt(engine, 'sketch', 'which'), ['which-left']),
  'fire a trigger': complete('sketch', 'someday'),
  'end a pause': complete('sketch', 'held'),
  'cancel what is stuck': (engine) => engine.instance('stuck').cancel(),
  'let three days pass': (engine) => engine.advance('P3D'),
  'look at the next Monday': (engine) => new Date(engine.waiting({ elementId: 'monday' })[0].due).toISOString(),
  'complete the job that was retried': complete('retried', 'charge'),
  'drop the large text': complete('large', 'work', { text: null }),
  'complete the other user tasks': (engine) => {
    for (const { id } of engine.waiting({ kind: 'user' })) engine.complete(id, { done: true });
  },
};

/**
 * Plays the second half, and tells what was seen. `reopen` is called after each action, and gives the engine to go on with.
 */
export async function finish(first, reopen = (engine) => engine) {
  const seen = { waits: [], answers: {}, outcomes: {} };
  const note = ({ type, instanceId, variables }) => (seen.outcomes[instanceId] = { type, variables });
  let engine = first;
  await engine.idle();
  seen.waits = engine.waiting().map((wait) => (wait.instanceId === 'large' ? { ...wait, variables: undefined } : wait));
  for (const [name, action] of Object.entries(ACTIONS)) {
    const stop = engine.subscribe(note, { types: ['instance.completed', 'instance.terminated', 'instance.failed'] });
    seen.answers[name] = (await action(engine)) ?? null;
    await engine.idle();
    stop();
    engine = await reopen(engine);
  }
  seen.left = engine.instances().map(({ id }) => id);
  await engine.close();
  return JSON.parse(JSON.stringify(seen));
}
