// Simulations in which much happens at once, or for long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from 'bpmn-wasm/simulate';
import { boundary, DAY, exponential, extended, HOUR, logged, path, timer } from './simulating.js';
import { circle, flow, line, model, script, task } from './support.js';

const times = (count, isSequential = false) =>
  `<multiInstanceLoopCharacteristics isSequential="${isSequential}"><loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
const DESK = { Desk: { count: 1, elements: ['work'] } };
const lengthOf = (row) => Date.parse(row.end_time) - Date.parse(row.start_time);

test('cases that need no pool do the same, whether they overlap or come one by one', async () => {
  const caller = extended(
    line('p', '<callActivity id="call" calledElement="child"/>', `<task id="each">${times(3)}</task>`),
    boundary('late', 'call', timer('PT30M')),
    task('remind'),
    path('late', 'remind'),
  );
  const child = model(
    'child',
    ...['check', 'pay', 'refuse'].map(task),
    '<exclusiveGateway id="split"/>',
    path('check', 'split', 'pay'),
    path('split', 'refuse'),
  );
  const stories = async (every) => {
    const options = { runs: 300, arrivals: { every }, taskDuration: exponential(15) };
    const { rows, visits } = await logged([caller, child], options);
    return { visits, rows: rows.map((row) => [row.case_id, row.element_id, row.outcome, lengthOf(row)].join()).sort() };
  };
  const apart = await stories('P9D');
  assert.ok(['pay', 'refuse', 'remind', 'each'].every((id) => apart.visits[id] > 50));
  assert.deepEqual(await stories(0), apart);
  assert.deepEqual(await stories(exponential(2)), apart);
});

test('cases that fail in the same moment each have their own fault', async () => {
  const xml = extended(
    line('p', `<intermediateCatchEvent id="wait">${timer('PT1H')}</intermediateCatchEvent>`).replace(
      '<process',
      '<error id="e" errorCode="E"/><process',
    ),
    '<exclusiveGateway id="split"/><endEvent id="throw"><errorEventDefinition errorRef="e"/></endEvent>',
    script('break', 'throw new Error("broken")'),
    path('wait', 'split'),
    flow('split', 'throw', 'number === 0'),
    flow('split', 'break', 'number !== 0'),
  );
  const { endings } = await simulate(xml, { runs: 5, arrivals: { every: 0 }, variables: (_, number) => ({ number }) });
  assert.deepEqual(
    endings.map(({ kind, elements, count }) => [kind, elements[0].id, count]),
    [
      ['failed', 'break', 4],
      ['failed', 'throw', 1],
    ],
  );
});

test('a run goes on where the engine has yielded, and a signal can stop it there', async () => {
  const xml = line('p', `<task id="many">${times(150_000, true)}</task>`, task('last'));
  const options = { runs: 2, maxSteps: 1e6, durations: { last: 'PT1H' } };
  const { visits, durations, endings } = await simulate(xml, options);
  assert.deepEqual([visits.many, visits.last, durations.max, endings[0].kind], [300_000, 2, HOUR, 'completed']);

  const controller = new AbortController();
  const stopping = { maxSteps: 1e8, signal: controller.signal, onProgress: () => controller.abort() };
  const { aborted, runs } = await simulate(circle('p', task('a'), task('b')), stopping);
  assert.deepEqual([aborted, runs], [true, 0]);
});

test('an element keeps its own random numbers, however many elements come before it', async () => {
  const lengthsAfter = async (count) => {
    const before = Array.from({ length: count }, (_, index) => task(`t${index}`));
    const xml = line('p', ...before, `<task id="last">${times(3, true)}</task>`);
    const { rows } = await logged(xml, { runs: 1, arrivals: { every: 0 }, taskDuration: exponential(15) });
    return rows.filter((row) => row.element_id === 'last').map(lengthOf);
  };
  const alone = await lengthsAfter(0);
  assert.equal(new Set(alone).size, 3);
  assert.deepEqual(await lengthsAfter(40), alone);
});

test('arrivals stop before what waits can fill the memory, and the overload is still named', async () => {
  const xml = line('p', `<task id="work">${times(1000)}</task>`);
  const options = { runs: 1e7, replications: 5, arrivals: { every: 1 }, taskDuration: 'PT1M', resources: DESK };
  const { runs, aborted, overloaded, notes, tasks } = await simulate(xml, options);
  assert.deepEqual([runs, aborted, overloaded, tasks.work.count], [250, true, ['Desk'], 250_000]);
  assert.deepEqual(
    notes.map(({ code, setting }) => [code, setting]),
    [
      ['TOO_MANY_WAITING', 'runs'],
      ['POOL_OVERLOADED', 'resources.Desk.count'],
    ],
  );
});

test('what the engine refuses, and what a callback throws, rejects the simulation as it is', async () => {
  const xml = line('p', task('work'));
  const huge = { text: 'ä'.repeat(9_000_000) };
  await assert.rejects(simulate(xml, { variables: (_, run) => (run === 2 ? huge : {}) }), {
    code: 'LIMIT_EXCEEDED',
    message: /variableBytes/,
  });
  const full = new RangeError('the disk is full');
  const write = () => {
    throw full;
  };
  await assert.rejects(simulate(xml, { log: { format: 'csv', write } }), (error) => error === full);
});

test('a long log has every number, time and name as JavaScript writes it, in any year', async () => {
  const [name, runs, every, length] = ['Prüfung 検査 🧾', 1500, 64 * DAY + 3_723_007, 1_234_567];
  const xml = line('p', `<task id="work" name="${name}"/>`);
  const resources = { Büro: { count: 1, elements: ['work'], costPerHour: 33.3 } };
  for (const now of [0, Date.parse('9990-01-01T23:59:59.999Z')]) {
    const pieces = [];
    const log = { format: 'csv', write: (piece) => pieces.push(piece) };
    await simulate(xml, { runs, now, arrivals: { every }, taskDuration: length, resources, log });
    const rowOf = (_, index) => {
      const [start, end] = [0, length].map((after) => new Date(now + index * every + after).toISOString());
      return `${index + 1},${name},work,Büro 1,Büro,${start},${start},${end},completed,11.4197`;
    };
    assert.ok(pieces.length > 2);
    assert.deepEqual(pieces.join('').split('\r\n').slice(1, -1), Array.from({ length: runs }, rowOf));
  }
});

test('arrivals that stop within the warm-up still name the overload', async () => {
  const xml = line('p', `<task id="work">${times(1000)}</task>`);
  const options = { runs: 400, warmUp: 300, arrivals: { every: 1 }, taskDuration: 'PT1M', resources: DESK };
  const { runs, overloaded, notes } = await simulate(xml, options);
  assert.deepEqual([runs, overloaded], [250, ['Desk']]);
  assert.match(notes[0].message, /only 250 of 400 .* include the cases of the warm-up/);
});

test('cases that multiply their waits after they have arrived are refused before they fill the memory', async () => {
  const xml = line('p', task('first'), `<task id="work">${times(1000)}</task>`);
  const options = { runs: 5000, arrivals: { every: 0 }, taskDuration: 'PT1M', resources: DESK };
  await assert.rejects(simulate(xml, options), { code: 'LIMIT_EXCEEDED', details: { limit: 'waits' } });
});

test('a message that comes early waits for its receiver, among others that nothing receives', async () => {
  const event = (type, id, name) =>
    `<intermediate${type}Event id="${id}"><messageEventDefinition messageRef="${name}"/></intermediate${type}Event>`;
  const sending = [event('Throw', 'tell', 'news'), event('Throw', 'send', 'note'), event('Throw', 'hand', 'other')];
  const taking = [task('work'), event('Catch', 'take', 'note'), event('Catch', 'get', 'unlike')];
  const messages = ['news', 'note', 'other', 'unlike'].map((name) => `<message id="${name}" name="${name}"/>`);
  const flows = '<collaboration id="c"><messageFlow id="m" sourceRef="hand" targetRef="get"/></collaboration>';
  const receiver = /<process.*<\/process>/s.exec(line('q', ...taking).replace(/\b(start|end)\b/g, '$1Q'))[0];
  const xml = line('p', ...sending).replace('<process', `${messages.join('')}${flows}${receiver}<process`);
  const { endings, visits } = await simulate(xml, { runs: 50, arrivals: { every: 2 }, taskDuration: 5 });
  assert.deepEqual([endings.map(({ kind }) => kind), visits.endQ], [['completed'], 50]);
});

test('a process that starts itself by its own message is cut off', async () => {
  const message = '<messageEventDefinition messageRef="m"/>';
  const throwing = (id) => `<intermediateThrowEvent id="${id}">${message}</intermediateThrowEvent>`;
  const echo = [`<startEvent id="heard">${message}</startEvent>`, throwing('again'), task('work')].join('');
  const xml = line('p', throwing('first')).replace(
    '</definitions>',
    `<message id="m" name="m"/><process id="echo">${echo}${path('heard', 'again', 'work')}</process></definitions>`,
  );
  const { endings } = await simulate(xml, { runs: 3, maxSteps: 60, arrivals: { every: 0 }, taskDuration: 'PT1M' });
  assert.deepEqual(endings, [{ kind: 'cutOff', elements: [], count: 3, share: 1 }]);
});
