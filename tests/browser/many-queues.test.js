// An analyst's question, in the modeler: pools, hours, arrivals, waiting times and a comparison.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeSimulation, simulate } from 'bpmn-wasm/simulate';
import { cellsOf, downloaded, openMany, rowOf, runMany, savedXml, set } from './many.js';
import { control, field, marked, split, status, switchOn } from './simulating.js';

test('the example on staffing shows the bottleneck, and what a fourth clerk buys', async (t) => {
  const { page } = await openMany(t, 'staffing');
  assert.equal(await field(page, 'Cases a day').inputValue(), '40');
  assert.equal(await field(page, 'Hours of Clerk').inputValue(), 'Mon-Fri 09:00-17:00');
  await set(page, { 'Number of runs': '400', Replications: '2' });
  await runMany(page);
  const three = await simulate(await savedXml(page));

  await t.test('utilisation, queues and a heat map of waiting', async () => {
    const pools = await page.locator('.bw-pools li > :is(span, b)').allTextContents();
    assert.deepEqual([pools[0], pools[2]], ['Clerk × 3', 'Manager × 1']);
    assert.equal(parseFloat(pools[1]), Number((three.resources.Clerk.utilisation * 100).toFixed(1)));
    await status(page, 'The heat map shows how long each task waits');
    const [longest] = Object.entries(three.tasks).sort(([, a], [, b]) => b.waiting.mean - a.waiting.mean)[0];
    assert.deepEqual([await marked(page, longest, 'heat-5').count(), await page.locator('.bw-chip').count()], [1, 3]);
    const periods = page.getByRole('img', { name: /^Queue of Clerk over time/ }).locator('title');
    assert.equal(await periods.count(), three.timeline.queues.Clerk.length);
    await field(page, 'Heat map').selectOption('Visits');
    await marked(page, 'start', 'heat-5').waitFor();
  });

  await t.test('the log is that of the runs that are shown', async () => {
    for (const format of ['csv', 'xes']) {
      let expected = '';
      await simulate(await savedXml(page), { log: { format, write: (text) => (expected += text) } });
      assert.equal(await downloaded(page, `Event log (${format.toUpperCase()})`), expected);
    }
  });

  await t.test('two scenarios stand side by side, and both are exported', async () => {
    await control(page, 'Keep to compare').click();
    await set(page, { 'Members of Clerk': '4' });
    await runMany(page);
    const four = await simulate(await savedXml(page));
    assert.deepEqual(await page.locator('.bw-changes li').allTextContents(), ['Members of Clerk: 3 → 4']);
    const rows = await cellsOf(page, 'Comparison');
    assert.deepEqual(rows.find(([label]) => label === 'Members').slice(1), ['3', '4', '+1']);
    assert.match(rows.find(([label]) => label === 'Mean')[3], /−\d/);
    const figures = await downloaded(page, 'Figures (CSV)');
    for (const [name, { durations, interval }] of Object.entries({ A: three, B: four })) {
      const [mean, low, high] = [durations.mean, ...interval].map((time) => time / 1000);
      assert.ok(figures.includes(`${name},cases,time,Time to the end,Mean,${mean},seconds,${low},${high}\r\n`));
    }
  });

  await t.test('a pool with too much work has no mean, and the kept result outlasts an edit', async () => {
    await control(page, 'Stop simulating').click();
    await page.evaluate(() => {
      const { modeler } = globalThis;
      modeler.get('modeling').updateLabel(modeler.get('elementRegistry').get('check'), '=1+1');
    });
    await switchOn(page);
    await page.getByRole('tab', { name: 'Many runs' }).click();
    await set(page, { 'Members of Clerk': '2' });
    await runMany(page);
    assert.match(await page.locator('.bw-times').textContent(), /the queue of Clerk only grows/);
    assert.equal(await page.locator('[data-container-id=check] .bw-chip').textContent(), 'Queue only grows');
    assert.equal((await cellsOf(page, 'Comparison')).find(([label]) => label === 'Mean')[2], 'grows');
    assert.equal(await page.locator('.bw-changes li').last().textContent(), 'The diagram was edited.');
    assert.match(await downloaded(page, 'Figures (CSV)'), /^B,task,check,'=1\+1,Mean wait,grows,/m);
  });
});

test('arrivals, a pool and its hours are set in the form, and saved', async (t) => {
  const { page } = await openMany(t, split('exclusiveGateway'));
  await set(page, { 'Duration of work': '30 min', 'Cases a day': '16', 'Hours of arrivals': '9-5' });
  await rowOf(page, 'Hours of arrivals').getByText('are not working hours').waitFor();
  await set(page, { 'Hours of arrivals': 'monday to friday 9-17' });
  assert.equal(await field(page, 'Time between cases').inputValue(), '30 min');
  await control(page, 'Add a pool').click();
  await page.keyboard.type('A. <b>Team\n');
  const pool = 'A. <b>Team';
  await set(page, {
    [`Members of ${pool}`]: '2',
    [`Cost an hour of ${pool}`]: '12.5',
    [`Hours of ${pool}`]: 'Mon-Fri 8-12, 13-17:30; Sat 9-12',
    [`Time zone of ${pool}`]: 'europe/berlin',
    [`Holidays of ${pool}`]: '2030-12-25, 2030-12-26',
    'Priority of work': '70',
    'Start (UTC)': '2030-12-23',
  });
  await field(page, 'Pool of work').selectOption(pool);
  await runMany(page);
  assert.deepEqual((await cellsOf(page, 'Tasks'))[0][2], '30 min');

  const { scenario, errors } = await describeSimulation(await savedXml(page));
  assert.deepEqual(errors, []);
  assert.deepEqual(JSON.parse(JSON.stringify(scenario)), {
    now: Date.parse('2030-12-23T00:00Z'),
    durations: { work: 'PT30M' },
    priorities: { work: 70 },
    arrivals: { every: { shape: 'exponential', mean: 'PT30M' }, calendar: { hours: { 'MON-FRI': '09:00-17:00' } } },
    resources: {
      [pool]: {
        count: 2,
        costPerHour: 12.5,
        elements: ['work'],
        calendar: {
          hours: { 'MON-FRI': '08:00-12:00,13:00-17:30', SAT: '09:00-12:00' },
          timeZone: 'Europe/Berlin',
          holidays: ['2030-12-25', '2030-12-26'],
        },
      },
    },
  });

  await control(page, 'Settings').click();
  await control(page, `Remove ${pool}`).click();
  assert.doesNotMatch(await savedXml(page), /resource/);
});
