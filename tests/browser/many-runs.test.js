// The tab for many runs says only what is true, and its controls do what they say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openMany, openTab, rowOf, runButton, runMany, set } from './many.js';
import { chips, click, control, diagram, endless, field, marked, setVariable, simulate } from './simulating.js';
import { split, status } from './simulating.js';

const near = (share, expected) => assert.ok(Math.abs(parseFloat(share) - expected) < 5, `${share} for ${expected}%`);
const mean = (page) => page.locator('.bw-times dd span').first();

test('many runs follow the weights and durations, and draw a heat map and a histogram', async (t) => {
  const { page } = await openMany(t, split('exclusiveGateway'));
  await set(page, { 'Weight of left': '9', 'Duration of work': '10-20 min' });
  assert.deepEqual(await page.locator('.bw-effect:visible').allTextContents(), ['90%', '10%']);
  const endings = await runMany(page);
  const share = parseFloat(endings['Completed at left']);
  assert.ok(share > 86 && share < 94, `${share}%`);
  assert.deepEqual(
    await chips(page),
    ['1,000', '1,000', '1,000', `${Math.round(1000 - share * 10)}`, `${Math.round(share * 10)}`].sort(),
  );
  assert.deepEqual(
    [await marked(page, 'left', 'heat-5').count(), await marked(page, 'right', 'heat-1').count()],
    [1, 1],
  );
  assert.match(await page.locator('.bw-axis').textContent(), /^10 min.*(19|20) min/);
  const bins = await page.locator('.bw-histogram title').allTextContents();
  assert.equal(
    bins.reduce((sum, text) => sum + Number(/(\d+) runs$/.exec(text)[1]), 0),
    1000,
  );
  assert.deepEqual(await runMany(page), endings);

  await t.test('a click on the heat map leads to the setting, and sets no pause', async () => {
    await click(page, 'work');
    await field(page, 'Duration of work').and(page.locator(':focus')).waitFor();
    assert.equal(await marked(page, 'left', 'heat-5').count(), 1);
    await page.getByRole('tab', { name: 'This run' }).click();
    assert.equal(await control(page, 'Pause at work').getAttribute('aria-pressed'), 'false');
    assert.equal(await page.locator('[class*=bw-heat]').count(), 0);
    await openTab(page);
  });

  await t.test('a changed setting marks the result as out of date, until it is changed back', async () => {
    await set(page, { 'Weight of left': '8' });
    await status(page, 'The heat map is out of date');
    assert.match(await page.locator('.bw-stale').textContent(), /out of date/);
    assert.equal(await marked(page, 'left', 'outdated').count(), 1);
    await set(page, { 'Weight of left': '9' });
    await status(page, 'The heat map shows');
    assert.equal(await page.locator('.bw-outdated').count(), 0);
  });

  await t.test('a time is rounded, with the exact value as its title', async () => {
    await set(page, { 'Duration of work': '47 h 59 min', 'Number of runs': '2' });
    await runMany(page);
    assert.deepEqual(
      [await mean(page).textContent(), await mean(page).getAttribute('title')],
      ['2 d', '1 d 23 h 59 min'],
    );
  });

  await t.test('durations are read in words', async () => {
    for (const [text, shown] of [
      ['2 days', '2 d'],
      ['1 hour', '1 h'],
      ['1 Week, 2 days', '9 d'],
      ['1 hr and 30 MINS', '1 h 30 min'],
      ['5 to 5 seconds', '5 s'],
      ['pt10m', '10 min'],
    ]) {
      await set(page, { 'Duration of work': text });
      await runMany(page);
      assert.equal(await mean(page).textContent(), shown);
    }
  });

  await t.test('a wrong entry is marked and explained at its field, and nothing runs', async () => {
    for (const [name, text, why] of [
      ['Duration of work', '10-5 min', 'runs backwards'],
      ['Duration of work', 'PT10M-PT5M', 'runs backwards'],
      ['Duration of work', 'P1X', 'is not a duration'],
      ['Duration of any other task', '2 moons', 'is not a duration'],
      ['Duration of any other task', '10', 'is not a duration'],
      ['Weight of left', '0,5', 'is not a weight'],
      ['Number of runs', '99999999', 'is not a whole number'],
    ]) {
      await set(page, { [name]: text });
      await rowOf(page, name).getByText(`“${text}” ${why}`).waitFor();
      await runButton(page).click();
      await field(page, name).and(page.locator('[aria-invalid]:focus')).waitFor();
      await page.keyboard.press('Escape');
    }
    await status(page, 'The heat map shows');
  });

  await t.test('what only `simulate` can refuse is shown in the form too', async () => {
    await set(page, { 'Duration of work': 'P999999999Y' });
    await field(page, 'Duration of work').and(page.locator('[aria-invalid]')).waitFor();
  });
});

test('a long batch leaves the page free, counts its runs, outlasts Enter, and can be stopped', async (t) => {
  const { page } = await openMany(t, endless);
  assert.equal(await page.locator('.bw-toggle').textContent(), 'Stop simulating');
  await field(page, 'Number of runs').fill('100000');
  await control(page, 'Run 100,000 times').click();
  const done = async (least) => {
    const hasCome = (count) => globalThis.document.querySelector('.bw-running progress').value >= count;
    await page.waitForFunction(hasCome, least);
    return Number(/^([\d,]+) of 100,000$/.exec(await page.locator('.bw-progress').textContent())[1].replace(',', ''));
  };
  const before = await done(3);
  assert.ok(page.workers().some((worker) => worker.url().includes('simulator')));
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  assert.equal(loaded.filter((url) => url.endsWith('.wasm')).length, 1, 'the page has only the engine of single runs');
  await set(page, { Seed: '2' });
  assert.ok((await done(0)) >= before);
  await control(page, 'Stop').click();
  await page.locator('.bw-endings').waitFor();
  assert.match(await page.locator('.bw-endings').textContent(), /stopped early.*Cut off as endless100%/);
  assert.match(await page.locator('.bw-stale').textContent(), /out of date/);
});

test('the join at which runs stuck is marked', async (t) => {
  const { page } = await openMany(t, 'deadlock');
  await runMany(page);
  assert.deepEqual([await marked(page, 'join', 'stuck').count(), await marked(page, 'join', 'heat-0').count()], [1, 0]);
  assert.deepEqual(await page.locator('[data-container-id=join] .bw-chip').allTextContents(), ['Stuck in 100%']);
});

test('the tab shows its variables, and where conditions overrule weights', async (t) => {
  const { page } = await simulate(t, 'order');
  await setVariable(page, 'quantity', '7');
  await openTab(page);
  await page.getByText(/: quantity = 7, unitPrice = 450\.$/).waitFor();
  assert.match(await page.locator('.bw-row', { hasText: 'Weights at “Large order?”' }).textContent(), /condition/i);
});

test('an event has a field for its duration only if that counts', async (t) => {
  const { page } = await openMany(t, 'message');
  assert.equal(await page.getByLabel(/^Duration of Pizza arrives/).count(), 0);
  assert.equal(await page.getByLabel(/^Duration of .*minutes/).count(), 0);
});

test('an empty sub-process takes a duration, and the start of an event sub-process a chance', async (t) => {
  const inside = [
    [
      ['startEvent', 'alarm', 0, 0, { body: '<signalEventDefinition/>' }],
      ['endEvent', 'left', 1, 0],
    ],
    [['alarm', 'left']],
  ];
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['subProcess', 'empty', 1, 0],
    ['endEvent', 'done', 2, 0],
    ['subProcess', 'handler', 1, 1, { inside }],
  ];
  const flows = [
    ['start', 'empty'],
    ['empty', 'done'],
  ];
  const { page } = await openMany(t, diagram(nodes, flows).replace('id="handler"', '$& triggeredByEvent="true"'));
  await set(page, { 'Duration of empty': '3 h', 'Chance of alarm': '30%' });
  near((await runMany(page))['Completed at done'], 70);
  assert.equal(await page.locator('.bw-times dd').last().textContent(), '3 h');
});

test('0.8 on one arm of a race gives that arm 80%', async (t) => {
  const { page } = await openMany(t, 'event-based');
  await set(page, { 'Weight of Accepted': '0.8' });
  assert.deepEqual(await page.locator('.bw-effect:visible').allTextContents(), ['80%', '10%', '10%']);
  near((await runMany(page))['Completed at Won'], 80);
});

test('where a share cannot be the one that is typed, the reason stands beside its field', async (t) => {
  const { page } = await openMany(t, split('inclusiveGateway'));
  await set(page, { 'Probability of left': '0.2', 'Probability of right': '0.2' });
  await page.locator('.bw-row', { hasText: 'Probabilities at “split”' }).locator('.bw-caveat').waitFor();

  const timer = await openMany(t, 'timer');
  await set(timer.page, { 'Chance of 10 days': '0' });
  await rowOf(timer.page, 'Chance of 10 days').locator('.bw-caveat').first().waitFor();
});
