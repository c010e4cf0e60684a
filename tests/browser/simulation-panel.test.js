import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runMany } from './many.js';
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
