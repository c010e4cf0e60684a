// The settings that a file holds, several sources, and what is said about a setting that does not do what it seems to.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { BpmnModdle } from 'bpmn-moddle';
import { describeSimulation, simulate } from 'bpmn-wasm/simulate';
import { assertNear, boundary, extended, HOUR, path, timer } from './simulating.js';
import { catchMessage, engineWith, flow, line, model, task } from './support.js';

const fixture = (name) => readFileSync(new URL(`../fixtures/simulation/${name}`, import.meta.url), 'utf8');
const office = fixture('office.bpmn');
const calendar = { hours: { 'MON-FRI': '09:00-12:00,13:00-17:00' }, holidays: ['2030-01-08', '2030-12-25'] };
const SCENARIO = {
  runs: 60,
  seed: 4,
  warmUp: 10,
  replications: 2,
  now: Date.parse('2030-01-07T08:00Z'),
  timeZone: 'Europe/Berlin',
  variables: { amount: 500 },
  taskDuration: 'PT5M',
  arrivals: { every: { shape: 'exponential', mean: 'PT20M' }, calendar },
  resources: { Clerk: { count: 2, costPerHour: 32.5, calendar }, Manager: { count: 1, elements: ['approve'] } },
  durations: { assess: { min: 'PT10M', mode: 'PT15M', max: 'PT40M' }, approve: 600_000 },
  priorities: { assess: 70 },
  chances: { withdrawn: 0.1 },
  weights: { accepted: 3 },
};

test('a file’s settings give what the same options do, before and after a modeler has saved it', async () => {
  const expected = await simulate(office, { ...SCENARIO, settings: 'none' });
  assert.deepEqual([expected.runs, expected.warnings, expected.notes], [100, [], undefined]);
  assert.ok(expected.visits.approve > 0);

  const moddle = new BpmnModdle({ bw: createRequire(import.meta.url)('bpmn-wasm/moddle.json') });
  const { rootElement, warnings } = await moddle.fromXML(office);
  assert.deepEqual(warnings, []);
  const asUtf16 = Buffer.from(`\ufeff${office.replace('UTF-8', 'UTF-16')}`, 'utf16le');
  for (const source of [office, (await moddle.toXML(rootElement)).xml, asUtf16]) {
    assert.deepEqual((await describeSimulation(source)).scenario, SCENARIO);
    assert.deepEqual(await simulate(source), expected);
  }
});

test('a file with settings deploys for real without a warning', async (t) => {
  const engine = await engineWith(t, []);
  assert.deepEqual((await engine.deploy(office)).warnings, []);
});

test('an option overrules the file only where it is given', async () => {
  const options = {
    resources: { Clerk: { count: 3 } },
    durations: { approve: 'PT1H' },
    variables: () => ({ more: 1 }),
  };
  const { resources, tasks } = await simulate(office, options);
  assert.deepEqual([resources.Clerk.count, resources.Manager.count, tasks.approve.working.mean], [3, 1, HOUR]);
  assert.ok(resources.Clerk.cost > 0 && tasks.assess.resting.max > 0);
  assert.equal((await simulate(office, { variables: { amount: 5 } })).visits.approve, 0);
  assert.equal((await simulate(office, { settings: 'none', runs: 5 })).durations.max, 0);
});

test('a wrong setting in a file is refused with its line, unless an option overrules it', async () => {
  for (const [from, to, message] of [
    ['chance="0.1"', 'chance="0,1"', /chances.withdrawn must be a probability from 0 to 1, found "0,1"/],
    ['chance="0.1"', 'chanse="0.1"', /<bw:simulation> has no attribute chanse/],
    ['count="2"', 'count="two"', /resources.Clerk.count must be a whole number/],
    ['mode="PT15M"', 'mode="15 min"', /durations.assess must be milliseconds/],
    ['resource="Manager"', 'resource="Boss"', /resources.Boss.count is missing/],
    ['"amount": 500', 'amount: 500', /must hold a JSON object/],
    ['now="2030-01-07T09:00"', 'now="07/01/2030"', /now must be a date such as/],
    ['<bw:taskDuration', '<bw:duration', /<bw:scenario> has no part <bw:duration>/],
  ]) {
    const broken = office.replace(from, to);
    const line = office.slice(0, office.indexOf(from)).split('\n').length;
    const error = await simulate(broken).catch((thrown) => thrown);
    assert.deepEqual([error.code, error.diagnostics[0].line], ['INVALID_MODEL', line], to);
    assert.match(error.message, message);
    assert.deepEqual((await describeSimulation(broken)).errors, error.diagnostics);
  }
  assert.equal(
    (await simulate(office.replace('count="2"', 'count="two"'), { resources: { Clerk: { count: 2 } } })).runs,
    100,
  );
  await assert.rejects(simulate(office, { resources: { Clerk: { count: 0 } } }), { code: 'INVALID_ARGUMENT' });
});

test('a setting that an editor left on an element of another type is noted', async () => {
  const left = '<extensionElements><simulation xmlns="urn:bpmn-wasm:1" chance="1"/></extensionElements>';
  const { notes, runs } = await simulate(line('p', `<task id="a">${left}</task>`), { runs: 1 });
  assert.deepEqual(
    [runs, notes[0].code, notes[0].elementId, notes[0].setting],
    [1, 'IGNORED_SETTING', 'a', 'chances.a'],
  );
});

test('BIMP’s parameters are translated, on request', async () => {
  const source = fixture('bimp.bpmn');
  const week = { hours: { 'MON-FRI': '09:00-17:00' }, timeZone: 'UTC' };
  const { scenario, hasBimp, notes, errors } = await describeSimulation(source, { settings: 'bimp' });
  assert.deepEqual(scenario, {
    runs: 50,
    warmUp: 5,
    now: Date.parse('2030-01-07T09:00Z'),
    arrivals: { every: { shape: 'exponential', mean: 1_800_000 }, calendar: week },
    durations: {
      check: { shape: 'normal', mean: 600_000, deviation: 120_000 },
      pack: { min: 60_000, mode: 120_000, max: 300_000 },
      ship: { shape: 'logNormal', mean: 300_000, deviation: 60_000 },
      refuse: { min: 30_000, max: 90_000 },
      cool: 3_600_000,
    },
    resources: {
      Clerk: { count: 2, costPerHour: 25, calendar: week, elements: ['check', 'refuse'] },
      Robot: {
        count: 1,
        calendar: { hours: { 'MON-SUN': '00:00-24:00' }, timeZone: 'UTC' },
        elements: ['pack', 'ship'],
      },
    },
    weights: { yes: 0.8, no: 0.2 },
  });
  assert.deepEqual([hasBimp, errors, notes.map(({ elementId }) => elementId)], [true, [], ['check']]);
  assert.match(notes[0].message, /fixedCost is ignored/);

  const { runs, resources, durations } = await simulate(source, { settings: 'bimp' });
  assert.deepEqual([runs, Object.keys(resources), durations.max > HOUR], [45, ['Clerk', 'Robot'], true]);
  assert.equal((await simulate(source, { runs: 1 })).resources, undefined);
  const histogram = source.replace('UNIFORM', 'HISTOGRAM');
  await assert.rejects(simulate(histogram, { settings: 'bimp' }), {
    code: 'INVALID_MODEL',
    message: /refuse.*HISTOGRAM/,
  });
});

test('further sources hold the processes and decisions that the first one calls', async () => {
  const zeebe = 'xmlns="http://camunda.org/schema/zeebe/1.0"';
  const decide = `<extensionElements><calledDecision ${zeebe} decisionId="risk" resultVariable="risk"/></extensionElements>`;
  const main = model(
    'main',
    `<startEvent id="start"/><businessRuleTask id="decide">${decide}</businessRuleTask><exclusiveGateway id="g"/>`,
    '<callActivity id="call" calledElement="child"/><endEvent id="end"/>',
    path('start', 'decide', 'g') + flow('g', 'call', '=risk = "high"') + flow('g', 'end', '=risk = "low"'),
  );
  const own =
    '<extensionElements><simulation xmlns="urn:bpmn-wasm:1"><duration value="PT2H"/></simulation></extensionElements>';
  const child = line('child', `<task id="decide">${own}</task>`);
  const decision = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="d" name="d" namespace="urn:d">
    <decision id="risk" name="risk"><literalExpression><text>"high"</text></literalExpression></decision></definitions>`;

  const { visits, durations } = await simulate([decision, main, child], { runs: 10, taskDuration: 'PT1H' });
  // The ids that both documents have stay apart.
  assert.deepEqual([visits.start, visits['child/start'], visits.end, visits['child/end']], [10, 10, 0, 10]);
  assert.deepEqual([durations.min, durations.max], [3 * HOUR, 3 * HOUR]);

  const twice = await simulate([main, child, line('child', task('other'))], { runs: 1 });
  assert.deepEqual([twice.visits.other, twice.warnings.at(-1).code], [undefined, 'DUPLICATE_ID']);
  await assert.rejects(simulate([main, '<a']), { code: 'INVALID_MODEL', message: /^source\[1\]/ });
  await assert.rejects(simulate([]), { code: 'INVALID_ARGUMENT' });
});

const fieldsAt = async (xml, id, options) =>
  (await describeSimulation(xml, options)).elements.find((element) => element.id === id);
const notesOf = ({ notes = [] }) => notes.map(({ code, setting }) => `${code} ${setting}`);

test('a duration counts where it has a field, and is noted where it has none', async () => {
  const xml = line(
    'p',
    catchMessage('reply'),
    `<intermediateCatchEvent id="timed">${timer('PT1H')}</intermediateCatchEvent>`,
    '<intermediateCatchEvent id="vague"><timerEventDefinition/></intermediateCatchEvent>',
    `<intermediateCatchEvent id="prose">${timer('two weeks')}</intermediateCatchEvent>`,
    '<subProcess id="collapsed"/>',
    '<sendTask id="send"/>',
    '<receiveTask id="sent"/>',
  ).replace(
    '<process',
    '<collaboration id="c"><messageFlow id="m" sourceRef="send" targetRef="sent"/></collaboration>$&',
  );
  const counted = [];
  for (const id of ['reply', 'timed', 'vague', 'prose', 'collapsed', 'sent']) {
    const result = await simulate(xml, { runs: 1, durations: { [id]: 'PT5H' } });
    const counts = result.durations.max === 6 * HOUR;
    if (counts) counted.push(id);
    assert.equal((await fieldsAt(xml, id)).duration !== undefined, counts, id);
    assert.deepEqual(notesOf(result), counts ? [] : [`NO_EFFECT durations.${id}`]);
  }
  assert.deepEqual(counted, ['reply', 'vague', 'prose', 'collapsed']);
});

test('the start of an event sub-process has a chance, and an error that is thrown inside has none', async () => {
  const handler =
    '<subProcess id="h" triggeredByEvent="true"><startEvent id="asked"><messageEventDefinition/></startEvent></subProcess>';
  const body =
    '<subProcess id="sub"><startEvent id="inner"/><endEvent id="throw"><errorEventDefinition/></endEvent></subProcess>';
  const xml = extended(line('p', body), handler, boundary('caught', 'sub', '<errorEventDefinition/>'));
  assert.deepEqual((await fieldsAt(xml, 'asked')).chance, { default: 0 });
  assert.deepEqual([await fieldsAt(xml, 'caught'), await fieldsAt(xml, 'inner')], [undefined, undefined]);
  assert.deepEqual(notesOf(await simulate(xml, { runs: 1, chances: { caught: 1 } })), ['NO_EFFECT chances.caught']);
});

test('where a share is not the one that was set, the result says why', async () => {
  const guarded = extended(line('p', task('a')), boundary('late', 'a', timer('PT1H')));
  const late = await simulate(guarded, { runs: 1, taskDuration: 'PT2H', chances: { late: 0 } });
  assert.deepEqual([late.visits.late, notesOf(late)], [1, ['CAVEAT chances.late']]);
  assert.match(late.notes[0].message, /also fires when its timer is due/);

  const split = (tag, ...nodes) => model('p', `<${tag} id="g"/>`, ...nodes, flow('g', 'a'), flow('g', 'b'));
  const race = split('eventBasedGateway', catchMessage('a'), catchMessage('b'));
  const inclusive = split('inclusiveGateway', task('a'), task('b'));
  for (const [xml, weights] of [
    [race, { 'g-a': 0.8 }],
    [inclusive, { 'g-a': 0.1, 'g-b': 0.3 }],
  ]) {
    const { notes, visits } = await simulate(xml, { runs: 3000, weights });
    assertNear(visits['g-a'] / 30, Number(/([\d.]+)%/.exec(notes[0].message)[1]), 0.08);
    assert.equal((await fieldsAt(xml, 'g-a', { weights })).weight.caveat, notes[0].message);
  }
  assert.deepEqual(notesOf(await simulate(race, { runs: 1, weights: { 'g-a': 0.8, 'g-b': 0.2 } })), []);

  const decided = model(
    'p',
    '<exclusiveGateway id="g"/>',
    task('a'),
    task('b'),
    flow('g', 'a', 'ok'),
    flow('g', 'b', '!ok'),
  );
  const options = { runs: 5, weights: { 'g-b': 9 } };
  assert.deepEqual(notesOf(await simulate(decided, { ...options, variables: { ok: true } })), [
    'NO_EFFECT weights.g-b',
  ]);
  assert.deepEqual(notesOf(await simulate(decided, options)), []);
});

test('a call without the options for queues gives the figures that it always has for its seed', async () => {
  // The package wrote this result before it knew queues. It is never written again.
  const { xml, options, result } = JSON.parse(fixture('seeded.json'));
  const { notes, ...figures } = await simulate(xml, options);
  assert.deepEqual(figures, result);
  assert.ok(notes.every(({ code }) => code === 'CAVEAT'));
});
