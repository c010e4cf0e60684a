// Pools, calendars, arrivals and the event log, in cases small enough to work out.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DOMParser } from '@xmldom/xmldom';
import { describeSimulation, simulate } from 'bpmn-wasm/simulate';
import { assertNear, boundary, DAY, exponential, extended, HOUR, logged } from './simulating.js';
import { MINUTE, OFFICE, path, timer } from './simulating.js';
import { circle, flow, fork, line, model, task } from './support.js';

const desk = line('p', task('work'));
const pool = (count, more) => ({ Desk: { count, elements: ['work'], ...more } });
const AT_ONCE = { every: 0 };
const timesOf = ({ rows }) => rows.map((row) => `${row.start_time.slice(5, 16)} ${row.end_time.slice(5, 16)}`);
const lane = (name, ...ids) =>
  `<lane id="l-${ids[0]}" name="${name}">${ids.map((id) => `<flowNodeRef>${id}</flowNodeRef>`).join('')}</lane>`;

test('cases wait their turn, and the figures add up', async () => {
  const options = { runs: 4, arrivals: { every: 'PT10M' }, taskDuration: 'PT15M' };
  const { resources, tasks, rows } = await logged(desk, { ...options, resources: pool(1, { costPerHour: 60 }) });
  assert.deepEqual(
    rows.map((row) => [row.case_id, row.enable_time.slice(14, 16), row.start_time.slice(14, 16), row.cost].join(' ')),
    ['1 00 00 15', '2 10 15 15', '3 20 30 15', '4 30 45 15'],
  );
  assert.deepEqual(tasks.work.waiting, { mean: 7.5 * MINUTE, p50: 5 * MINUTE, p90: 15 * MINUTE, max: 15 * MINUTE });
  const figures = { count: 1, utilisation: 1, load: 1.5, meanQueue: 0.5, maxQueue: 1, cost: 60, staffCost: 60 };
  assert.deepEqual(resources.Desk, figures);
});

test('the warm-up is left out of the figures and the log', async () => {
  const options = {
    runs: 4,
    warmUp: 2,
    arrivals: AT_ONCE,
    taskDuration: 'PT1H',
    resources: pool(1, { costPerHour: 1 }),
  };
  const { runs, durations, resources, visits, rows } = await logged(desk, options);
  assert.deepEqual([runs, visits.work, durations.min, durations.max], [2, 2, 3 * HOUR, 4 * HOUR]);
  assert.deepEqual([resources.Desk.cost, rows.map((row) => row.case_id)], [2, ['3', '4']]);
});

test('a pool takes the highest priority first, and then the oldest, and its members take turns', async () => {
  const options = {
    runs: 3,
    arrivals: { every: 1 },
    taskDuration: 'PT1H',
    resources: { Desk: { count: 1, elements: ['a', 'b'] } },
  };
  const orderOf = async (more) => {
    const { rows } = await logged(line('p', task('a'), task('b')), { ...options, ...more });
    rows.sort((one, other) => one.start_time.localeCompare(other.start_time));
    return rows.map((row) => row.activity + row.case_id).join(' ');
  };
  assert.equal(await orderOf(), 'a1 a2 a3 b1 b2 b3');
  assert.equal(await orderOf({ priorities: { b: 51 } }), 'a1 b1 a2 b2 a3 b3');

  const { rows } = await logged(desk, { runs: 5, arrivals: { every: 'PT2H' }, taskDuration: 5, resources: pool(2) });
  assert.equal(rows.map((row) => row.resource).join(), 'Desk 1,Desk 2,Desk 1,Desk 2,Desk 1');
});

test('without arrivals each run has the pools to itself, and iterations queue for them', async () => {
  const five =
    '<multiInstanceLoopCharacteristics><loopCardinality>5</loopCardinality></multiInstanceLoopCharacteristics>';
  const xml = line('p', `<task id="work">${five}</task>`);
  const { durations, resources, timeline } = await simulate(xml, { runs: 3, taskDuration: 'PT1H', resources: pool(2) });
  assert.deepEqual([durations.min, durations.max, timeline], [3 * HOUR, 3 * HOUR, undefined]);
  assert.deepEqual([resources.Desk.utilisation, resources.Desk.maxQueue], [5 / 6, 3]);
});

test('a task goes to the pools that list it, or else to its candidate groups, or else to its innermost lane', async () => {
  const groups =
    '<extensionElements><assignment xmlns="urn:bpmn-wasm:1" candidateGroups="Sales, Legal"/></extensionElements>';
  const nodes = [task('a'), task('b'), `<userTask id="c">${groups}</userTask>`, task('d'), '<serviceTask id="e"/>'];
  const inner = `<childLaneSet>${lane('Front&#10;desk', 'b')}</childLaneSet></lane>`;
  const lanes = `<laneSet>${lane('Office', 'a', 'b', 'c', 'd', 'e', 'sub').replace('</lane>', inner)}</laneSet>`;
  const xml = extended(line('p', ...nodes, `<subProcess id="sub">${task('f')}</subProcess>`), lanes);
  const resources = Object.fromEntries(['Office', 'Front desk', 'Sales', 'Legal'].map((name) => [name, { count: 1 }]));
  resources.Robot = { count: 1, elements: ['d'] };

  const { elements, roles } = await describeSimulation(xml, { resources });
  assert.deepEqual(Object.fromEntries(elements.map(({ id, work }) => [id, work.resources.join()])), {
    a: 'Office',
    b: 'Front desk',
    c: 'Sales,Legal',
    d: 'Robot',
    e: '',
    f: 'Office',
  });
  assert.deepEqual(roles, ['Office', 'Front desk', 'Sales', 'Legal']);
  const { rows, durations } = await logged(xml, { runs: 4, arrivals: AT_ONCE, durations: { c: 'PT1H' }, resources });
  const pools = rows.filter((row) => row.activity === 'c').map((row) => row.pool);
  assert.deepEqual([pools.sort(), durations.max], [['Legal', 'Legal', 'Sales', 'Sales'], 2 * HOUR]);
});

test('work rests at night, at the weekend and on a holiday, across a change of the clocks', async () => {
  // Berlin goes from UTC+1 to UTC+2 on Sunday, 31 March 2030.
  const calendar = { hours: { 'MON-FRI': '09:00-12:00,13:00-17:00' }, holidays: ['2030-04-01'] };
  const result = await logged(desk, {
    runs: 3,
    now: Date.parse('2030-03-29T15:00+01:00'),
    timeZone: 'Europe/Berlin',
    arrivals: AT_ONCE,
    taskDuration: 'PT270M',
    resources: pool(1, { calendar }),
  });
  // The second ends as the day does, so the third begins on the next morning.
  assert.deepEqual(timesOf(result), ['03-29T14:00 04-02T09:30', '04-02T09:30 04-02T15:00', '04-03T07:00 04-03T12:30']);
  assert.deepEqual([result.tasks.work.working.max, result.tasks.work.resting.max], [4.5 * HOUR, 87 * HOUR]);
  assert.equal(result.resources.Desk.utilisation, 1);
});

test('a night shift is an hour shorter when the clocks go forward, and an hour longer when they go back', async () => {
  const calendar = { hours: { SAT: '22:00-06:00' }, timeZone: 'America/New_York' };
  const from = async (date, taskDuration) =>
    timesOf(await logged(desk, { runs: 1, now: Date.parse(date), taskDuration, resources: pool(1, { calendar }) }));
  assert.deepEqual(await from('2030-03-09', 'PT8H'), ['03-10T03:00 03-17T03:00']);
  assert.deepEqual(await from('2030-11-02', 'PT9H'), ['11-03T02:00 11-03T11:00']);
});

test('cases arrive only within their hours', async () => {
  const now = Date.parse('2030-01-04T07:00Z');
  const { rows } = await logged(desk, { runs: 4, now, arrivals: { every: 'PT4H', calendar: OFFICE } });
  assert.deepEqual(
    rows.map((row) => row.enable_time.slice(8, 16)),
    ['04T09:00', '04T13:00', '07T09:00', '07T13:00'],
  );
});

test('a timer runs on outside the hours, and its task leaves the queue or frees its member', async () => {
  const xml = extended(desk, boundary('late', 'work', timer('PT20H')));
  const { rows, tasks, resources } = await logged(xml, {
    runs: 4,
    now: Date.parse('2030-01-07T14:00Z'),
    arrivals: { every: 'PT1M' },
    taskDuration: 'PT5H',
    priorities: { work: 1 },
    resources: pool(1, { calendar: OFFICE, costPerHour: 60 }),
  });
  assert.deepEqual(timesOf({ rows }).slice(0, 2), ['01-07T14:00 01-08T10:00', '01-08T10:00 01-08T10:01']);
  assert.deepEqual([tasks.work.interrupted, resources.Desk.cost], [4, 243]);

  const together = await logged(xml, { runs: 3, arrivals: AT_ONCE, taskDuration: 'PT15H', resources: pool(1) });
  assert.deepEqual(together.rows.map((row) => `${row.start_time.slice(11, 13)} ${row.outcome}`).sort(), [
    ' interrupted',
    '00 completed',
    '15 interrupted',
  ]);
  assert.deepEqual([together.tasks.work.waiting.max, together.resources.Desk.utilisation], [20 * HOUR, 1]);
});

test('a boundary event without a duration comes as the work would end, however long that has waited', async () => {
  const xml = extended(desk, boundary('oops', 'work', '<errorEventDefinition/>'));
  const options = { runs: 3, arrivals: AT_ONCE, taskDuration: 'PT1H', chances: { oops: 1 }, resources: pool(1) };
  const { visits, durations } = await simulate(xml, options);
  assert.deepEqual([visits.oops, visits.end, durations.min, durations.max], [3, 0, HOUR, 3 * HOUR]);
});

test('a pool that gets more work than it can do is named, and no duration is given', async () => {
  const options = { runs: 200, arrivals: { every: exponential(10) }, taskDuration: exponential(25) };
  const { overloaded, durations, notes } = await simulate(desk, { ...options, resources: pool(2) });
  assert.deepEqual([overloaded, durations], [['Desk'], undefined]);
  assert.match(notes[0].message, /'Desk' gets 125% of the work .* at least 3 members/);
  assert.equal((await simulate(desk, { ...options, resources: pool(3) })).overloaded, undefined);
  // Cases come at all hours, and the pool works in fewer than a quarter of them.
  assert.deepEqual((await simulate(desk, { ...options, resources: pool(10, { calendar: OFFICE }) })).overloaded, [
    'Desk',
  ]);

  const full = { runs: 50, arrivals: { every: 'PT10M' }, resources: pool(1) };
  assert.equal((await simulate(desk, { ...full, taskDuration: 'PT10M' })).overloaded, undefined);
  assert.deepEqual((await simulate(desk, { ...full, taskDuration: exponential(10) })).overloaded, ['Desk']);
});

test('a deadline keeps a queue from growing, and the result says so', async () => {
  const xml = extended(desk, boundary('late', 'work', timer('PT2H')));
  const options = { runs: 300, arrivals: { every: 'PT10M' }, taskDuration: 'PT30M', resources: pool(1) };
  const patient = await simulate(extended(desk, boundary('late', 'work', timer('P1Y'))), options);
  assert.deepEqual(patient.overloaded, ['Desk']);
  const { overloaded, durations, notes } = await simulate(xml, options);
  assert.deepEqual([overloaded, durations.max], [undefined, 2 * HOUR]);
  assert.match(notes[0].message, /300% .* only deadlines .* at least 4/);
});

test('work that is called off in its queue is no load', async () => {
  const twoOfFive = `<multiInstanceLoopCharacteristics><loopCardinality>5</loopCardinality>
    <completionCondition>nrOfCompletedInstances >= 2</completionCondition></multiInstanceLoopCharacteristics>`;
  const options = { runs: 50, arrivals: { every: 'PT30M' }, taskDuration: 'PT10M', resources: pool(1) };
  const { overloaded, durations, resources } = await simulate(
    line('p', `<task id="work">${twoOfFive}</task>`),
    options,
  );
  assert.deepEqual([overloaded, durations.max], [undefined, 20 * MINUTE]);
  assertNear(resources.Desk.load, 2 / 3, 1e-9);
});

test('where waiting makes more work, the members that a pool needs are an upper bound', async () => {
  const daily = '<timerEventDefinition><timeCycle>R/P1D</timeCycle></timerEventDefinition>';
  const reminder = boundary('late', 'work', daily).replace('id=', 'cancelActivity="false" id=');
  const xml = extended(desk, reminder, task('remind'), path('late', 'remind'));
  const { notes } = await simulate(xml, {
    runs: 1000,
    arrivals: { every: 'PT1H' },
    durations: { work: 'PT2H', remind: 'PT5M' },
    resources: pool(1, { elements: ['work', 'remind'] }),
  });
  assert.match(notes[0].message, /needs up to \d+ members, and has 1\. Fewer may do/);
});

test('groups and priorities that are constants in FEEL count, and computed ones get a note', async () => {
  const assigned = (id, groups, priority) =>
    `<userTask id="${id}" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"><extensionElements>
      <zeebe:assignmentDefinition candidateGroups='${groups}'/><zeebe:priorityDefinition priority="${priority}"/>
    </extensionElements></userTask>`;
  const xml = fork(
    'p',
    assigned('a', '=["Desk", "Boss"]', 10),
    assigned('b', '= "Desk"', '=90'),
    assigned('c', '=[team]', 50),
  );
  const { rows, notes } = await logged(xml, { runs: 1, taskDuration: 'PT1H', resources: { Desk: { count: 1 } } });
  assert.deepEqual(rows.map((row) => `${row.activity} ${row.pool} ${row.start_time.slice(11, 16)}`).sort(), [
    'a Desk 01:00',
    'b Desk 00:00',
    'c  00:00',
  ]);
  assert.deepEqual(
    notes.map(({ elementId }) => elementId),
    ['c'],
  );
});

test('cases that never leave a loop are not taken for a lack of staff', async () => {
  const xml = model('p', '<startEvent id="start"/>', task('work'), task('x'), path('start', 'work', 'x', 'work'));
  const options = { runs: 3, maxSteps: 50, arrivals: { every: 'PT1H' }, taskDuration: 'PT10M', resources: pool(1) };
  const [{ code, message }] = (await simulate(xml, options)).notes;
  assert.equal(code, 'POOL_OVERLOADED');
  assert.match(message, /cut off at maxSteps: 3 of 3/);
});

test('hours that overlap, holidays that are far off, and a pool without timed work get a note', async () => {
  const notesOf = async (calendar, more) => {
    const resources = { Desk: { ...pool(1).Desk, calendar } };
    const { notes = [] } = await simulate(desk, { runs: 1, taskDuration: 'PT1M', resources, ...more });
    return notes.map(({ setting }) => setting);
  };
  const hours = { 'MON-FRI': '09:00-12:00,12:00-17:00' };
  const festive = { hours, holidays: ['2030-12-25'] };
  assert.deepEqual(await notesOf({ hours: { ...hours, FRI: '09:00-12:00' } }), ['resources.Desk.calendar.hours']);
  assert.deepEqual(await notesOf(festive), ['resources.Desk.calendar.holidays']);
  assert.deepEqual(await notesOf(festive, { now: Date.parse('2030-06-01') }), []);
  assert.deepEqual(await notesOf({ hours }, { taskDuration: undefined }), ['resources.Desk']);
});

test('two scenarios with one seed differ only by the change', async () => {
  const xml = extended(
    model('p', '<startEvent id="start"/><exclusiveGateway id="g"/>', task('work'), task('x'), task('y')),
    path('start', 'work', 'g', 'x') + flow('g', 'y') + flow('g', 'work'),
  );
  const options = { runs: 200, arrivals: { every: exponential(10) }, taskDuration: exponential(6) };
  const storyOf = ({ rows }) => {
    const length = (row) => (row.activity === 'x' ? '' : Date.parse(row.end_time) - Date.parse(row.start_time));
    return rows.map((row) => `${row.case_id} ${row.activity} ${length(row)}`).sort();
  };
  const one = await logged(xml, { ...options, resources: pool(1) });
  const durations = { x: { shape: 'normal', mean: 9, deviation: 9 } };
  const other = await logged(xml, { ...options, durations, resources: pool(2) });
  assert.deepEqual(storyOf(other), storyOf(one));
  assert.ok(other.tasks.work.waiting.mean < one.tasks.work.waiting.mean);
  assert.notDeepEqual(storyOf(await logged(xml, { ...options, seed: 2, resources: pool(1) })), storyOf(one));
});

test('the reply of another pool of the diagram goes to the case that asked', async () => {
  const xml = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><collaboration id="c">
      <messageFlow id="m1" sourceRef="ask" targetRef="asked"/><messageFlow id="m2" sourceRef="answer" targetRef="reply"/>
    </collaboration>
    <process id="client">${task('ask')}<receiveTask id="reply"/>${task('use')}${path('ask', 'reply', 'use')}</process>
    <process id="office"><startEvent id="asked"/>${task('work')}<sendTask id="answer"/>${path('asked', 'work', 'answer')}</process>
  </definitions>`;
  const options = { runs: 40, arrivals: { every: 'PT1M' }, durations: { work: { min: 0, max: 'PT5H' } } };
  const { rows, endings } = await logged(xml, options);
  const endsOf = (activity) => rows.filter((row) => row.activity === activity).map((row) => row.case_id + row.end_time);
  assert.deepEqual([endings.length, endings[0].kind, endsOf('work').length], [1, 'completed', 40]);
  assert.deepEqual(endsOf('use'), endsOf('work'));
});

test('cases that are stuck or cut off leave the others their pool', async () => {
  const xml = model(
    'p',
    '<startEvent id="start"/><exclusiveGateway id="g"/><parallelGateway id="join"/><endEvent id="end"/>',
    ...['work', 'spin', 'never'].map(task),
    path('start', 'g', 'work', 'end') + path('g', 'spin', 'spin') + path('g', 'join') + path('g', 'never', 'join'),
  );
  const resources = { Desk: { count: 1, elements: ['work', 'spin'] } };
  const options = { runs: 60, maxSteps: 20, arrivals: { every: 'PT1H' }, taskDuration: 'PT1M', resources };
  const { endings, runs, durations } = await simulate(xml, options);
  assert.deepEqual([runs, endings.map(({ kind }) => kind).sort()], [60, ['completed', 'cutOff', 'stuck']]);
  assert.equal(durations.max, MINUTE);

  const bomb = extended(circle('p', task('work'), task('b')), flow('work', 'work'));
  const cut = await simulate(bomb, { runs: 5, maxSteps: 200, arrivals: { every: 1 }, resources: pool(1) });
  assert.deepEqual(cut.endings, [{ kind: 'cutOff', elements: [], count: 5, share: 1 }]);
});

test('the timeline has the queue and the utilisation of each period', async () => {
  const options = { runs: 12, now: Date.parse('2030-01-07'), arrivals: AT_ONCE, taskDuration: 'PT8H' };
  const { timeline, resources } = await simulate(desk, { ...options, resources: pool(1, { calendar: OFFICE }) });
  const { start, step, queues, utilisation } = timeline;
  assert.deepEqual(
    [start, step, queues.Desk.length],
    [options.now, 1.5 * HOUR, Math.ceil((15 * DAY + 17 * HOUR) / step)],
  );
  assert.deepEqual([queues.Desk[5], queues.Desk[6], queues.Desk.at(-1)], [12, 11, 0]);
  assert.deepEqual([utilisation.Desk[5], utilisation.Desk[6], utilisation.Desk[11]], [null, 1, 1]);
  assertNear(queues.Desk.reduce((sum, length) => sum + length) / queues.Desk.length, resources.Desk.meanQueue, 0.01);
});

test('a name stays text in a spreadsheet and in XML', async () => {
  const xml = fork('p', '<task id="work" name="=SUM(1,&quot;&lt;2&quot;)&#10;&amp; more"/>');
  const options = { runs: 1, taskDuration: 'PT1H', resources: { '@desk\u0001': { count: 1, elements: ['work'] } } };
  const { text } = await logged(xml, options);
  assert.match(text, /\r\n1,"'=SUM\(1,""<2""\) & more",work,'@desk. 1,'@desk.,1970-01-01T00:00:00.000Z,/);

  const log = new DOMParser().parseFromString((await logged(xml, options, 'xes')).text, 'text/xml');
  const events = [...log.getElementsByTagName('event')].map((event) =>
    Object.fromEntries([...event.childNodes].map((part) => [part.getAttribute('key'), part.getAttribute('value')])),
  );
  assert.deepEqual(
    events.map((event) =>
      ['concept:name', 'lifecycle:transition', 'time:timestamp', 'org:role'].map((key) => event[key]),
    ),
    [
      ['=SUM(1,"<2") & more', 'start', '1970-01-01T00:00:00.000Z', '@desk '],
      ['=SUM(1,"<2") & more', 'complete', '1970-01-01T01:00:00.000Z', '@desk '],
    ],
  );
});

test('a log changes no figure, and has the tasks that take no time too', async () => {
  const xml = line('p', task('a'), task('b'));
  const options = { runs: 20, durations: { a: { min: 1, max: 999 } } };
  const { text, rows, ...result } = await logged(xml, options);
  assert.deepEqual(result, await simulate(xml, options));
  assert.deepEqual([rows.length, rows[1].activity, rows[1].start_time], [40, 'b', rows[0].end_time]);
  assert.ok(text.startsWith('case_id,activity,'));
});

test('a signal stops it with the cases that have ended, and the log is whole', async () => {
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort();
  const options = { runs: 1e7, arrivals: { every: 9 }, taskDuration: 5, resources: pool(1), signal: controller.signal };
  const { aborted, runs, tasks, text } = await logged(desk, { ...options, onProgress }, 'xes');
  assert.deepEqual([aborted, tasks.work.count, text.split('<trace>').length - 1], [true, runs, runs]);
  assert.ok(runs > 0 && text.endsWith('</log>\n'));
});

test('a stop says how many cases it leaves out', async () => {
  const controller = new AbortController();
  const variables = (_, run) => (run === 9 && controller.abort()) || {};
  const options = { arrivals: { every: 'PT1H' }, taskDuration: 'PT2H', resources: pool(1), signal: controller.signal };
  const { runs, notes } = await simulate(desk, { ...options, variables });
  assert.deepEqual([runs, notes[0].code], [4, 'CAVEAT']);
  assert.match(notes[0].message, /not counted: 6\./);
});

test('wrong pools, calendars and distributions are refused by name', async () => {
  const hours = (given) => ({ resources: pool(1, { calendar: { hours: given } }) });
  for (const [options, message] of [
    [{ resources: { Desk: { count: 1 } } }, /resources.Desk: no lane or candidate group/],
    [{ resources: pool(0) }, /resources.Desk.count must be/],
    [{ resources: pool(undefined) }, /resources.Desk.count is missing/],
    [{ resources: pool(1, { elements: ['end'] }) }, /'end' must be an activity/],
    [{ resources: pool(1, { cost: 5 }) }, /resources.Desk.cost is unknown/],
    [hours({}), /calendar.hours must name some days and times/],
    [hours({ 'MO-FR': '09:00-17:00' }), /days such as MON-FRI .* found "MO-FR"/],
    [hours({ MON: '9:00-5:00' }), /hours.MON must be times such as/],
    [hours({ MON: '09:00-25:00' }), /hours.MON must be times such as/],
    [{ arrivals: { every: 1, calendar: { ...OFFICE, holidays: ['2030-02-30'] } } }, /holidays\[0\] must be a date/],
    [{ arrivals: { every: 1, calendar: { ...OFFICE, timeZone: 'Mars' } } }, /calendar.timeZone must be/],
    [{ arrivals: {} }, /arrivals.every is missing/],
    [{ taskDuration: { shape: 'gamma', mean: 1 } }, /taskDuration.shape must be one of/],
    [{ taskDuration: { shape: 'normal', mean: 1 } }, /taskDuration.deviation must be/],
    [{ taskDuration: { shape: 'logNormal', mean: 0, deviation: 1 } }, /mean must be above 0/],
    [{ taskDuration: { min: 1, mode: 5, max: 3 } }, /mode must lie/],
    [{ runs: 5, warmUp: 5 }, /warmUp must be below the number of runs/],
    [{ log: { format: 'json', write() {} } }, /log.format must be/],
    [{ settings: 'bimp' }, /no parameters of BIMP/],
  ]) {
    await assert.rejects(simulate(desk, options), { code: 'INVALID_ARGUMENT', message });
  }
  const endless = {
    runs: 1,
    taskDuration: 'P9000Y',
    resources: pool(1, { calendar: { hours: { MON: '09:00-10:00' } } }),
  };
  await assert.rejects(simulate(desk, endless), { code: 'LIMIT_EXCEEDED', message: /3000 years/ });
  await assert.rejects(simulate(desk, { runs: 9, arrivals: { every: 8e15 } }), { code: 'LIMIT_EXCEEDED' });
});
