import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from 'bpmn-wasm/simulate';
import { catchMessage, circle, flow, line, model, script, task, timerCount, user } from './support.js';

const HOUR = 3_600_000;
const start = '<startEvent id="start"/>';
const ends = (...ids) => ids.map((id) => `<endEvent id="${id}"/>`).join('');
const path = (...ids) =>
  ids
    .slice(1)
    .map((id, at) => flow(ids[at], id))
    .join('');
const timer = (duration) => `<timerEventDefinition><timeDuration>${duration}</timeDuration></timerEventDefinition>`;
const split = (tag) =>
  model('p', start, `<${tag} id="g"/>`, ends('a', 'b', 'c'), path('start', 'g', 'a'), flow('g', 'b'), flow('g', 'c'));
const guarded = (definition, attributes = '') =>
  model(
    'p',
    start,
    user('work'),
    `<boundaryEvent id="side" attachedToRef="work" ${attributes}>${definition}</boundaryEvent>`,
    ends('done', 'other'),
    path('start', 'work', 'done'),
    flow('side', 'other'),
  );
const race = model(
  'p',
  start,
  '<eventBasedGateway id="g"/>',
  catchMessage('yes'),
  catchMessage('no'),
  `<intermediateCatchEvent id="late">${timer('PT3H')}</intermediateCatchEvent>`,
  path('start', 'g', 'yes'),
  flow('g', 'no'),
  flow('g', 'late'),
);
const pools = (seller) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <collaboration id="c">
    <messageFlow id="m1" sourceRef="order" targetRef="ordered"/><messageFlow id="m2" sourceRef="ship" targetRef="goods"/>
  </collaboration>
  <process id="seller"><startEvent id="ordered"/><sendTask id="ship"/>${seller}</process>
  <process id="buyer">${start}${task('order')}${task('pay')}<receiveTask id="goods"/>${task('use')}${ends('happy')}
    ${path('start', 'order', 'pay', 'goods', 'use', 'happy')}</process>
</definitions>`;

const endingsOf = ({ endings }) =>
  Object.fromEntries(
    endings.map(({ kind, code, elements, share }) => [
      [kind, code, ...elements.map(({ id }) => id)].filter(Boolean).join(' '),
      share,
    ]),
  );

/** Within four standard deviations. */
function assertShares({ visits, runs }, expected) {
  for (const [id, share] of Object.entries(expected)) {
    const measured = visits[id] / runs;
    assert.ok(Math.abs(measured - share) <= 4 * Math.sqrt((share * (1 - share)) / runs), `${id}: ${measured}`);
  }
}

test('an exclusive split goes by the weights, and each end event is an ending', async () => {
  const result = await simulate(split('exclusiveGateway'), { weights: { 'g-a': 3, 'g-c': 0 } });
  assert.equal(result.runs, 1000);
  assertShares(result, { start: 1, 'start-g': 1, 'g-a': 0.75, a: 0.75, b: 0.25, c: 0 });
  assert.deepEqual(endingsOf(result), { 'completed a': result.visits.a / 1000, 'completed b': result.visits.b / 1000 });
});

test('an inclusive split takes each flow with its probability, and never none', async () => {
  const xml = split('inclusiveGateway');
  assertShares(await simulate(xml, { weights: { 'g-a': 1, 'g-b': 0.2 } }), { a: 1, b: 0.2, c: 0.5 });
  assertShares(await simulate(xml, { weights: { 'g-a': 0.01, 'g-b': 0, 'g-c': 0 }, runs: 50 }), { a: 1, b: 0, c: 0 });
});

test('a default flow is taken exactly when no other is drawn', async () => {
  const xml = split('inclusiveGateway').replace('id="g"', 'id="g" default="g-c"');
  assertShares(await simulate(xml, { weights: { 'g-a': 0.2 } }), { a: 0.2, b: 0.5, c: 0.4 });
});

test('a called process runs only when it is called, and takes the time of its own tasks', async () => {
  const called = `<process id="q">${task('inner')}</process></definitions>`;
  const calls = ['<callActivity id="near" calledElement="q"/>', '<callActivity id="far" calledElement="r"/>'];
  const { visits, durations } = await simulate(line('p', ...calls).replace('</definitions>', called), {
    runs: 2,
    taskDuration: 5,
  });
  assert.deepEqual([visits.inner, durations.max], [2, 10]);
});

test('the same seed gives the same result, and another seed another', async () => {
  const xml = line('p', script('roll', 'n = Math.random()'), task('work'));
  const options = { runs: 100, durations: { work: { min: 0, max: 'P1D' } } };
  const first = await simulate(xml, { ...options, seed: 7 });
  assert.deepEqual(await simulate(xml, { ...options, seed: 7 }), first);
  assert.notDeepEqual((await simulate(xml, { ...options, seed: 8 })).durations, first.durations);
});

test('conditions are evaluated on the variables, which can differ from run to run', async () => {
  const xml = model(
    'p',
    start,
    '<exclusiveGateway id="g"/>',
    ends('a', 'b'),
    flow('start', 'g'),
    flow('g', 'a', 'n < 0.3'),
    flow('g', 'b', 'n >= 0.3'),
  );
  assertShares(await simulate(xml, { variables: { n: 1 }, runs: 20 }), { a: 0, b: 1 });
  assertShares(await simulate(xml, { variables: (random) => ({ n: random() }) }), { a: 0.3, b: 0.7 });
});

test('durations add up along a path and overlap in parallel', async () => {
  const xml = model('p', start, task('a'), task('b'), task('c'), path('start', 'a', 'b'), flow('start', 'c'));
  const { durations } = await simulate(xml, { runs: 3, taskDuration: 'PT1H', durations: { c: 'PT90M' } });
  assert.deepEqual([durations.min, durations.max], [2 * HOUR, 2 * HOUR]);
  assert.deepEqual(durations.histogram, [{ from: 2 * HOUR, to: 2 * HOUR, count: 3 }]);
});

test('a range gives even percentiles and a histogram of all runs', async () => {
  const { durations } = await simulate(line('p', task('a')), { durations: { a: { min: 1000, max: 2000 } } });
  const expected = { min: 1000, mean: 1500, p50: 1500, p90: 1900, p95: 1950, p99: 1990, max: 2000 };
  for (const [name, value] of Object.entries(expected)) assert.ok(Math.abs(durations[name] - value) < 60, name);
  assert.equal(durations.histogram.length, 20);
  assert.ok(durations.histogram.every(({ count }) => count > 20 && count < 80));
  assert.equal(
    durations.histogram.reduce((sum, { count }) => sum + count, 0),
    1000,
  );
});

test('a timer runs against the duration of its task, and wins a tie', async () => {
  const xml = guarded(timer('PT3H'));
  const result = await simulate(xml, { durations: { work: { min: 0, max: 'PT4H' } } });
  assertShares(result, { done: 0.75, other: 0.25 });
  assert.equal(result.durations.max, 3 * HOUR);
  assertShares(await simulate(xml, { runs: 5, durations: { work: 'PT3H' } }), { other: 1 });
});

test('a boundary event comes only by its chance, and once', async () => {
  for (const definition of ['<errorEventDefinition/>', '<messageEventDefinition/>']) {
    assertShares(await simulate(guarded(definition), { runs: 20, taskDuration: 5 }), { done: 1, other: 0 });
    const result = await simulate(guarded(definition), { chances: { side: 0.2 }, taskDuration: 5 });
    assertShares(result, { done: 0.8, other: 0.2 });
    assert.equal(result.durations.min, 5);
  }
  const repeating = guarded('<messageEventDefinition/>', 'cancelActivity="false"');
  assertShares(await simulate(repeating, { runs: 20, chances: { side: 1 } }), { done: 1, other: 1 });
  assertShares(await simulate(repeating, { runs: 20, chances: { side: 1 }, durations: { side: 9, work: 8 } }), {
    other: 0,
  });
});

test('an event sub-process starts by its chance, and its end event is an ending', async () => {
  const handler = `<subProcess id="handler" triggeredByEvent="true">
    <startEvent id="withdrawn"><messageEventDefinition/></startEvent>${ends('gone')}${flow('withdrawn', 'gone')}</subProcess>`;
  const xml = model('p', start, task('work'), ends('done'), path('start', 'work', 'done'), handler);
  const result = await simulate(xml, { chances: { withdrawn: 0.1 } });
  assertShares(result, { gone: 0.1, done: 0.9 });
  assert.deepEqual(Object.keys(endingsOf(result)), ['completed done', 'completed gone']);
});

test('a catch event comes after its duration, or by its chance never', async () => {
  const result = await simulate(line('p', catchMessage('reply')), {
    durations: { reply: 'PT1H' },
    chances: { reply: 0.6 },
  });
  assertShares(result, { end: 0.6 });
  assert.deepEqual(Object.keys(endingsOf(result)), ['completed end', 'waiting reply']);
  assert.deepEqual([result.durations.min, result.durations.max], [HOUR, HOUR]);
});

test('the arms of an event-based gateway race, or go by weight', async () => {
  assertShares(await simulate(race), { 'g-yes': 0.5, 'g-no': 0.5, 'g-late': 0 });
  const durations = { yes: { min: 0, max: 'PT4H' }, no: 'PT5H' };
  assertShares(await simulate(race, { durations }), { 'g-yes': 0.75, 'g-no': 0, 'g-late': 0.25 });
  assertShares(await simulate(race, { weights: { 'g-yes': 7, 'g-no': 2 } }), {
    'g-yes': 0.7,
    'g-no': 0.2,
    'g-late': 0.1,
  });
});

test('what another pool sends is waited for, however long before it is sent or taken', async () => {
  for (const durations of [
    { ship: 'PT4H', use: 'PT1H' },
    { pay: 'PT4H', use: 'PT1H' },
  ]) {
    const result = await simulate(pools(flow('ordered', 'ship')), { runs: 5, durations });
    assertShares(result, { ordered: 1, happy: 1 });
    assert.deepEqual([result.durations.min, result.durations.max], [5 * HOUR, 5 * HOUR]);
  }
});

test('a message left over from one run does not reach the next', async () => {
  const xml = pools(flow('ordered', 'ship')).replace(
    flow('order', 'pay'),
    `<exclusiveGateway id="g"/>${ends('quit')}${path('order', 'g', 'pay')}${flow('g', 'quit')}`,
  );
  const { endings, durations } = await simulate(xml, { runs: 20, durations: { ship: 9, use: 1 } });
  assert.deepEqual([endings.length, durations.min, durations.max], [2, 9, 10]);
  assert.equal(durations.mean, 9 + endings.find(({ elements }) => elements[0].id === 'happy').share);
});

test('runs that terminate, fail or get stuck are told apart', async () => {
  const xml = model(
    'p',
    start,
    '<exclusiveGateway id="g"/><parallelGateway id="join"/>',
    '<endEvent id="stop"><terminateEventDefinition/></endEvent><endEvent id="oops"><errorEventDefinition/></endEvent>',
    task('a'),
    path('start', 'g', 'a', 'join'),
    ...['join', 'stop', 'oops'].map((id) => flow('g', id)),
  );
  const endings = Object.keys(endingsOf(await simulate(xml, { runs: 100 })));
  assert.deepEqual(endings.sort(), ['failed UNCAUGHT_ERROR oops', 'stuck join', 'terminated stop']);
});

test('a join that awaits a called process is not stuck', async () => {
  const called = `<process id="q">${catchMessage('reply')}</process></definitions>`;
  const nodes = '<callActivity id="call" calledElement="q"/><parallelGateway id="join"/>';
  const xml = model('p', start, nodes, path('start', 'call', 'join'), flow('start', 'join'));
  const result = await simulate(xml.replace('</definitions>', called), { runs: 1, chances: { reply: 0 } });
  assert.deepEqual(endingsOf(result), { 'waiting reply': 1 });
});

test('an endless loop is an ending, whether it waits, multiplies or does neither', async () => {
  const bomb = model('p', start, task('a'), task('b'), path('start', 'a', 'b', 'a'), flow('a', 'a'));
  for (const xml of [circle('p', task('a'), task('b')), circle('p', task('a'), catchMessage('m')), bomb]) {
    const result = await simulate(xml, { runs: 3, maxSteps: 101 });
    assert.deepEqual(endingsOf(result), { cutOff: 1 });
    assert.equal(result.visits.start + result.visits.a + (result.visits.b ?? result.visits.m), 303);
    assert.equal(result.durations, undefined);
  }
});

test('start events are drawn by weight, unless one is named', async () => {
  const xml = model('p', start, '<startEvent id="nightly"><timerEventDefinition/></startEvent>');
  assertShares(await simulate(xml, { weights: { start: 4 } }), { start: 0.8, nightly: 0.2 });
  assertShares(await simulate(xml, { startEvent: 'nightly', runs: 5 }), { start: 0, nightly: 1 });
});

test('a timer of the host can stop it, and it gives the runs so far', async () => {
  const controller = new AbortController();
  const [timers, reports] = [timerCount(), []];
  const onProgress = ({ done }) => reports.push(done) && done > 0 && setImmediate(() => controller.abort());
  const result = await simulate(line('p', task('a')), { runs: 10_000_000, signal: controller.signal, onProgress });
  assert.ok(result.aborted && result.runs > 0);
  assert.deepEqual([result.visits.a, result.endings[0].share, reports.at(-1)], [result.runs, 1, result.runs]);
  assert.equal(timerCount(), timers);

  const none = await simulate(line('p', task('a')), { signal: AbortSignal.abort() });
  assert.deepEqual([none.runs, none.aborted, none.endings], [0, true, []]);
});

test('wrong options are refused by name', async () => {
  const refusals = [
    [{ run: 5 }, /options.run is unknown/],
    [{ runs: 0 }, /options.runs must be/],
    [{ weights: { nowhere: 1 } }, /no element 'nowhere'/],
    [{ weights: { g: 1 } }, /'g' must be a sequence flow/],
    [{ weights: { 'g-a': 2 } }, /weights.g-a must be a probability/],
    [{ weights: { 'g-a': NaN } }, /weights.g-a must be a number/],
    [{ weights: { start: 0 } }, /every start event/],
    [{ chances: { a: 1 } }, /'a' must be an event that is awaited/],
    [{ durations: { constructor: 1 } }, /no element 'constructor'/],
    [{ taskDuration: 'an hour' }, /options.taskDuration must be/],
    [{ taskDuration: { min: 'PT2H', max: 'PT1H' } }, /min must not be above/],
    [{ taskDuration: { min: 1 } }, /taskDuration.max must be/],
    [{ process: 'q' }, /no process 'q'/],
    [{ startEvent: 'a' }, /expected one of start/],
    [{ inclusiveJoin: 'lax' }, /options.inclusiveJoin must be/],
  ];
  for (const [options, message] of refusals) {
    await assert.rejects(simulate(split('inclusiveGateway'), options), { code: 'INVALID_ARGUMENT', message });
  }
  await assert.rejects(simulate('<a'), { code: 'INVALID_MODEL' });
});
