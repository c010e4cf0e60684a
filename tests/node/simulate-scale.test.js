// Simulations in which much happens at once, or for long.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from 'bpmn-wasm/simulate';
import { boundary, DAY, exponential, extended, HOUR, logged, path, timer } from './simulating.js';
import { circle, flow, line, model, script, task } from './support.js';

const times = (count, isSequential = false) =>
  `<multiInstanceLoopCharacteristics isSequential="${isSequential}"><loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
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
  const resources = { Desk: { count: 1, elements: ['work'] } };
  const options = { runs: 1e7, replications: 5, arrivals: { every: 1 }, taskDuration: 'PT1M', resources };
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
