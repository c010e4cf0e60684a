import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  addVariable,
  chips,
  click,
  control,
  diagram,
  endless,
  escape,
  field,
  log,
  mark,
  marked,
  setVariable,
  simulate,
  split,
  status,
  tokens,
} from './simulating.js';

async function runMany(page) {
  await page.getByRole('button', { name: /^Run .* times$/ }).click();
  await page.locator('.bw-endings').waitFor();
  const rows = await page.locator('.bw-endings li').all();
  const cells = (row) => Promise.all(['button', 'b'].map((tag) => row.locator(tag).textContent()));
  return Object.fromEntries(await Promise.all(rows.map(cells)));
}

test('conditions show their results, and a rewind lets a variable decide otherwise', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway', 'amount > 10', 'amount <= 10'));
  await addVariable(page, 'amount', '5');
  await click(page, 'start');
  await status(page, 'Finished');
  assert.deepEqual(await chips(page), ['✓ amount <= 10', '✗ amount > 10']);

  await control(page, 'Rewind to before: split').click();
  await status(page, 'Paused');
  assert.deepEqual([await tokens(page), await chips(page)], [['1 token of instance 1 at split'], []]);
  await setVariable(page, 'amount', '[50');
  await status(page, 'The value is not JSON');
  await setVariable(page, 'amount', '50');
  await control(page, 'Play').click();
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(2), [
    'work',
    'Set amount',
    'amount > 10 is true',
    'split',
    'left',
    'Completed',
  ]);

  await control(page, 'Edit for the next instance').click();
  assert.equal(await field(page, 'Value of amount').inputValue(), '5');
  await control(page, 'Remove amount').click();
  await click(page, 'start');
  await status(page, 'Click a flow');
});

test('the log points at elements and rewinds to a choice, by keyboard', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway'));
  await click(page, 'start');
  await mark(page, 'Choose left').click();
  await status(page, 'Finished');
  await control(page.locator('.bw-log'), 'work').hover();
  await marked(page, 'work', 'highlight').waitFor();
  await control(page, 'Completed').press('ArrowUp');
  await marked(page, 'left', 'highlight').waitFor();
  for (const key of ['ArrowUp', 'ArrowUp', 'Tab', 'Enter']) await page.keyboard.press(key);
  await mark(page, 'Choose right').press('Enter');
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(2), ['work', 'Chose right', 'split', 'right', 'Completed']);
});

test('a join shows the flows that it lacks, and a stuck instance is marked', async (t) => {
  const { page } = await simulate(t, 'deadlock');
  await mark(page, 'Start at Parcel packed').click();
  await status(page, 'Stuck');
  assert.match(await page.locator('.bw-waiting li').textContent(), /Stuck\. Lacks a token from Take it to the post$/);
  assert.deepEqual(
    [await page.locator('.bw-stuck').count(), await page.locator('.djs-element.bw-missing').count()],
    [1, 1],
  );
  await page.getByRole('tab', { name: 'This run' }).press('ArrowRight');
  assert.deepEqual(await runMany(page), { 'Stuck at Parallel gateway': '100%' });
});

test('a catch shows its name and key, and the page can publish to it', async (t) => {
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['intermediateCatchEvent', 'paid', 1, 0, { body: '<messageEventDefinition messageRef="m"/>' }],
  ];
  const { page } = await simulate(
    t,
    diagram(nodes, [['start', 'paid']]).replace('<process', '<message id="m" name="payment"/>$&'),
  );
  await page.evaluate(() => void globalThis.modeler.get('simulation').engine.start('process', {}, { key: 'A-7' }));
  await status(page, 'Click an awaited event');
  assert.deepEqual(await chips(page), ['Message “payment” with key “A-7”']);
  await page.evaluate(() => globalThis.modeler.get('simulation').engine.publish({ message: 'payment', key: 'A-7' }));
  await status(page, 'Finished');
});

test('an incident is marked, and goes on after a change and a retry', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway', 'amount === 1', 'amount === 2'));
  await addVariable(page, 'amount', '0');
  await click(page, 'start');
  await status(page, 'An incident');
  assert.equal(await marked(page, 'split', 'incident').count(), 1);
  await setVariable(page, 'amount', '2');
  await mark(page, 'Retry split').click();
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(-2), ['right', 'Completed']);
  assert.equal(await page.locator('.bw-incident').count(), 0);
});

test('warnings appear on their elements, and follow the diagram', async (t) => {
  const { page } = await simulate(t, split('parallelGateway', 'amount > 1'));
  const warning = page.locator('[data-container-id=split-left] .bw-warning');
  const [{ message }] = await page.evaluate(() => globalThis.modeler.get('simulation').diagnostics);
  assert.equal(await warning.getAttribute('aria-label'), message);
  await page.locator('summary', { hasText: 'Warnings (1)' }).press('Enter');
  await control(page.locator('.bw-problems'), `split → left: ${message}`).focus();
  await marked(page, 'split-left', 'highlight').waitFor();

  await page.evaluate(async () => {
    const { modeler } = globalThis;
    modeler
      .get('modeling')
      .updateProperties(modeler.get('elementRegistry').get('split-left'), { conditionExpression: undefined });
    await modeler.get('simulation').toggle(true);
  });
  await status(page, 'Click a start event');
  assert.equal(await page.locator('.bw-warning, .bw-problems:visible').count(), 0);
  await page.evaluate((xml) => globalThis.modeler.importXML(xml), endless);
  assert.equal(await page.locator('.bw-toggle').textContent(), 'Simulate');
});

test('many runs follow the weights and durations, and draw a heat map and a histogram', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway'));
  await page.getByRole('tab', { name: 'Many runs' }).click();
  await field(page, 'Weight of left').fill('9');
  await field(page, 'Duration of work').fill('soon');
  await control(page, 'Run 1,000 times').click();
  await status(page, '“soon” is not a duration');
  await field(page, 'Duration of work').fill('10-20 min');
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

  await page.getByRole('tab', { name: 'This run' }).click();
  assert.equal(await page.locator('[class*=bw-heat]').count(), 0);
});

test('many runs of an endless loop show progress and can be stopped', async (t) => {
  const { page } = await simulate(t, endless);
  await page.getByRole('tab', { name: 'Many runs' }).click();
  await field(page, 'Number of runs').fill('100000');
  await control(page, 'Run 100,000 times').click();
  await page.waitForFunction(() => globalThis.document.querySelector('.bw-running progress').value > 0);
  await control(page, 'Stop').click();
  assert.match(await page.locator('.bw-endings').textContent(), /stopped early.*Cut off as endless100%/);
});

test('names, expressions and variables are shown as text', async (t) => {
  const name = '<img src=x class=injected>';
  const condition = `note !== '${name}'`;
  const after = (number) => `${name} after “${name}” (${number})`;
  const xml = split('exclusiveGateway', condition).replaceAll(/ name="\w+"/g, ` name="${escape(name)}"`);
  const { page } = await simulate(t, xml);
  await addVariable(page, name, name);
  await addVariable(page, 'note', 'plain');
  await click(page, 'start');
  await status(page, 'Finished');
  assert.equal(await field(page, `Value of ${name}`).inputValue(), JSON.stringify(name));
  assert.deepEqual((await log(page)).slice(1, 4), [name, after(1), `${condition} is true`]);
  assert.deepEqual(await chips(page), [`✓ ${condition}`]);
  assert.equal(await page.locator('.injected').count(), 0);
  await page.getByRole('tab', { name: 'Many runs' }).click();
  assert.deepEqual(await runMany(page), { [`Completed at ${after(3)}`]: '100%' });
  assert.equal(await page.locator('.injected').count(), 0);
});

for (const [condition, cause] of [
  ['totl > 1000', ": the variable 'totl' is not set"],
  ['${total > limit}', ": the variable 'limit' is not set"],
  ['=totl > 1000', ": the variable 'totl' is not set"],
  ['the order is large', ''],
]) {
  test(`a choice says that ${condition} gave no answer`, async (t) => {
    const { page } = await simulate(t, split('exclusiveGateway', condition, 'total > 1'));
    await addVariable(page, 'total', '5');
    await click(page, 'start');
    const why = `“${condition}” gave no answer${cause}.`;
    await status(page, `Click a flow to choose it. ${why}`);
    assert.equal(await page.locator('.bw-waiting .bw-quiet').textContent(), `${why} Choose a flow`);
    assert.ok((await chips(page)).includes('No answer'));
  });
}

test('the tab for many runs shows its variables, and where conditions overrule weights', async (t) => {
  const { page } = await simulate(t, 'order');
  await setVariable(page, 'quantity', '7');
  await page.getByRole('tab', { name: 'Many runs' }).click();
  assert.match(await page.locator('.bw-given').textContent(), /: quantity = 7, unitPrice = 450\.$/);
  assert.deepEqual(await page.locator('.bw-note:has(+ .bw-caveat)').allTextContents(), ['Weights at “Large order?”']);
  assert.equal(await field(page, 'Duration of any other task').getAttribute('placeholder'), '0 s');
});

test('elements and flows without a name of their own are told apart', async (t) => {
  const nodes = [
    ['startEvent', 'start', 0, 1],
    ['exclusiveGateway', 'split', 1, 1],
    ...['', '', 'Pack', 'Post'].flatMap((name, row) => [
      ['task', `task${row}`, 2, row, { name }],
      ['endEvent', `end${row}`, 3, row, { name: 'Done' }],
    ]),
  ];
  const flows = [0, 1, 2, 3].flatMap((row) => [
    ['split', `task${row}`],
    [`task${row}`, `end${row}`],
  ]);
  const xml = diagram(nodes, [['start', 'split'], ...flows]).replaceAll(/ id="split-task[23]"/g, '$& name="yes"');
  const { page } = await simulate(t, xml);
  await click(page, 'start');
  await status(page, 'Click a flow');
  const choices = page.locator('.bw-offers button');
  assert.deepEqual(await choices.allTextContents(), ['Task (1)', 'Task (2)', 'yes → Pack', 'yes → Post']);
  await choices.nth(1).hover();
  await marked(page, 'split-task1', 'highlight').waitFor({ state: 'attached' });
  await page.getByRole('tab', { name: 'Many runs' }).click();
  assert.deepEqual(
    Object.keys(await runMany(page)).sort(),
    ['(1)', '(2)', 'after “Pack”', 'after “Post”'].map((hint) => `Completed at Done ${hint}`),
  );
});

test('durations are read in words, and a wrong entry is explained in the terms of the form', async (t) => {
  const { page } = await simulate(t, split('parallelGateway'));
  await page.getByRole('tab', { name: 'Many runs' }).click();
  await field(page, 'Number of runs').fill('2');
  const enter = async (name, text) => {
    await field(page, name).fill(text);
    await page.keyboard.press('Enter');
  };
  for (const [text, shown] of [
    ['2 days', '2 d'],
    ['1 hour', '1 h'],
    ['1 Week, 2 days', '9 d'],
    ['1 hr and 30 MINS', '1 h 30 min'],
    ['5 to 5 seconds', '5 s'],
    ['pt10m', '10 min'],
  ]) {
    await enter('Duration of work', text);
    await page.locator('.bw-axis').getByText(shown, { exact: true }).first().waitFor();
  }
  for (const name of ['Duration of work', 'Duration of any other task']) {
    for (const text of ['10-5 min', 'PT10M-PT5M', 'P1X', '2 moons', '10']) {
      await enter(name, text);
      await status(page, `“${text}” ${text.includes('-') ? 'runs backwards' : 'is not a duration'}`);
    }
    await field(page, name).clear();
  }
  await enter('Number of runs', '99999999');
  await status(page, 'Number of runs');
});
