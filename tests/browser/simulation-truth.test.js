// What a single run says of itself is true.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  addVariable,
  chips,
  click,
  control,
  diagram,
  field,
  log,
  mark,
  setVariable,
  simulate,
  split,
  status,
  switchOn,
} from './simulating.js';
import { openModel, settled } from './support.js';

const reasonAt = (page, name) =>
  page.locator(`.bw-waiting li:has(b:text-is("${name}")) .bw-pointer span`).textContent();

/** A start event, and then the nodes in a row. Each is `[tag, id, settings]`. */
function row(...nodes) {
  const all = [['startEvent', 'start'], ...nodes];
  return diagram(
    all.map(([tag, id, settings], column) => [tag, id, column, 0, settings]),
    nodes.map(([, id], index) => [all[index][1], id]),
  );
}

async function startAnother(page, xml, expected) {
  // A variable for new instances is an edit of the file, and unsaved edits would hold up the next one.
  await page.locator('#save').click();
  await openModel(page, xml);
  await switchOn(page);
  await click(page, 'start');
  await status(page, expected);
}

test('a join lacks only what can still come, and only as much as it needs', async (t) => {
  const { page } = await simulate(t, 'inclusive');
  const lacking = () => page.locator('.bw-chip', { hasText: 'Lacks' });
  const dashed = () => page.locator('.djs-element.bw-missing').count();
  await click(page, 'start');
  await status(page, 'Click an awaited event');
  assert.deepEqual(
    [await lacking().textContent(), await lacking().getAttribute('title'), await dashed()],
    ['Lacks 1', 'Lacks a token from Pizza baked', 1],
  );

  await page.evaluate(() => (location.hash = 'complex'));
  await page.locator('[data-element-id=quorum]').waitFor();
  await settled(page);
  await click(page, 'start');
  await status(page, 'Click an awaited event');
  await click(page, 'ada');
  await lacking().waitFor();
  assert.equal(await lacking().textContent(), 'Lacks 1');
  assert.match(await reasonAt(page, 'Two of three'), /^Lacks a token from Bo \w+ or Cy \w+$/);

  await startAnother(page, row(['task', 'ship']).replace('id="ship"', '$& startQuantity="3"'), 'Stuck');
  assert.equal(await reasonAt(page, 'ship'), 'Stuck. Lacks 2 tokens, because its start quantity is 3');
});

test('skipped work says why, and a variable that is set answers the choice that waits for it', async (t) => {
  const { page } = await simulate(
    t,
    row(
      ['scriptTask', 'sum', { body: '<script>total = price * 2</script>' }],
      ['scriptTask', 'prose', { body: '<script>Ask the buyer</script>' }],
      ['callActivity', 'bill'],
    ).replace('id="bill"', '$& calledElement="billing"'),
  );
  await click(page, 'start');
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(2), [
    "Skipped sum: the variable 'price' is not set",
    'Skipped prose: its script is not code that can be run here',
    'Skipped bill: “billing”, which it calls, is not part of this simulation',
    'Completed',
  ]);
  assert.deepEqual(await chips(page), ['Skipped', 'Skipped', 'Skipped']);
  await control(page, 'Edit for the next instance').click();
  await addVariable(page, 'price', '4');
  await click(page, 'start');
  await status(page, 'Finished');
  assert.deepEqual(
    [(await log(page)).slice(-5, -3), await chips(page)],
    [
      ['Set total', 'sum'],
      ['Skipped', 'Skipped'],
    ],
  );

  await startAnother(page, split('exclusiveGateway', 'amount > 10', 'amount <= 10'), 'Click a flow');
  const why = "“amount > 10” and “amount <= 10” gave no answer: the variable 'amount' is not set.";
  assert.equal(await reasonAt(page, 'split'), `${why} Choose a flow`);
  await field(page, 'Variables of').selectOption('New instances');
  await control(page, 'Set amount…').click();
  await page.keyboard.type('5\n');
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(-4), ['amount <= 10 is true', 'split', 'right', 'Completed']);

  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['exclusiveGateway', 'split', 1, 0],
    ['task', 'ship', 2, 0],
    ['task', 'walk', 1, 1],
    ['scriptTask', 'decide', 2, 1, { body: '<script>ok = true</script>' }],
  ];
  const flows = [
    ['start', 'split'],
    ['split', 'ship', 'ok'],
    ['split', 'walk'],
    ['start', 'decide'],
  ];
  await startAnother(page, diagram(nodes, flows), 'Click a flow');
  assert.match(await reasonAt(page, 'split'), /'ok' was not set when the token came/);
});

test('an order that lapses keeps its variables, and no edit or second click misdirects a control', async (t) => {
  const { page } = await simulate(t, 'order');
  const start = async () => {
    await mark(page, 'Start at Order placed').click();
    await status(page, 'Click an awaited event');
  };
  const count = async (text) => (await log(page)).filter((line) => line.startsWith(text)).length;
  await start();
  await setVariable(page, 'quantity', '4');
  await control(page, 'Skip to the next timer').click();
  await status(page, 'Finished');
  assert.equal(await count('Terminated'), 1);
  const values = () => page.locator('.bw-variables li input').evaluateAll((nodes) => nodes.map(({ value }) => value));
  assert.deepEqual(await values(), ['4', '450', '1350']);

  await control(page, 'Reset').click();
  for (let instance = 0; instance < 3; instance++) await start();
  await control(page.locator('.bw-waiting'), 'Fire Payment received').first().dblclick();
  await status(page, 'Click an awaited event');
  await mark(page, 'Fire Payment received').dblclick();
  await status(page, 'Click an awaited event');
  assert.equal(await count('Fired'), 2);

  const rewind = () => control(page, 'Rewind to before: Fired Payment received').last();
  const before = (await log(page)).lastIndexOf('Fired Payment received');
  await rewind().dblclick({ delay: 30 });
  assert.equal((await log(page)).length, before);

  await field(page, 'Variables of').selectOption({ index: 3 });
  await field(page, 'Value of quantity').fill('9');
  await rewind().click({ delay: 30 });
  await control(page.locator('.bw-waiting'), 'Fire Payment received').nth(2).waitFor();
  assert.deepEqual([await count('Fired'), await values()], [0, ['3', '450', '1350']]);

  await control(page, 'Stop simulating').dblclick();
  assert.equal(await page.locator('.bw-toggle').textContent(), 'Simulate');
});

test('the focus goes on to the next action, times are rounded, and messages show no ids', async (t) => {
  const timer = '<timerEventDefinition><timeDuration>PT47H59M</timeDuration></timerEventDefinition>';
  const { page } = await simulate(
    t,
    row(
      ['intermediateCatchEvent', 'first'],
      [
        'intermediateThrowEvent',
        'Event_1x',
        { name: 'tell', body: '<messageEventDefinition messageRef="Message_0y"/>' },
      ],
      [
        'intermediateCatchEvent',
        'Event_2z',
        { name: 'hear', body: '<messageEventDefinition messageRef="Message_3w"/>' },
      ],
      ['intermediateCatchEvent', 'rest', { body: timer }],
    ).replace('<process', '<message id="Message_0y"/><message id="Message_3w"/>$&'),
  );
  const focused = (area, name) => control(page.locator(area), name).and(page.locator(':focus')).waitFor();
  await click(page, 'start');
  await control(page.locator('.bw-waiting'), 'Fire first').press('Enter');
  await focused('.bw-waiting', 'Fire hear');
  assert.deepEqual([(await log(page)).includes('Sent message'), await chips(page)], [true, ['Message']]);
  await mark(page, 'Fire hear').press('Enter');
  await focused('.djs-overlay-container', 'Fire rest');

  assert.deepEqual([await chips(page), await reasonAt(page, 'rest')], [['Due in 2 d'], 'Due in 1 d 23 h 59 min']);
  await page.keyboard.press('n');
  await focused('.djs-overlay-container', 'Start at start');
  assert.equal(await page.getByRole('timer').textContent(), '+2 d');
  for (const time of [page.getByRole('timer'), page.locator('.bw-log time').last()])
    assert.match(await time.getAttribute('title'), /1 d 23 h 59 min/);

  await control(page, 'Edit for the next instance').click();
  for (const [name, text, refusal, marked] of [
    ['  ', '1', 'A variable needs a name', 'New variable'],
    ['n', '1e999', 'The number is too large', 'New value'],
    ['n', '12345678901234567890', 'A number cannot keep', 'New value'],
    ['n', '{"deep": [-1e999]}', 'The number is too large', 'New value'],
  ]) {
    await addVariable(page, name, text);
    await status(page, refusal);
    assert.equal(await page.locator('[aria-invalid]').getAttribute('aria-label'), marked);
  }
  assert.equal(await page.locator('.bw-variables li').count(), 0);
});

test('an endless script is run once, and then the simulation pauses', async (t) => {
  const many =
    '<multiInstanceLoopCharacteristics><loopCardinality>50</loopCardinality></multiInstanceLoopCharacteristics>';
  const { page } = await simulate(t, row(['scriptTask', 'spin', { body: `${many}<script>while (true) {}</script>` }]));
  await click(page, 'start');
  await status(page, 'Paused, because');
  const incidents = (await log(page)).filter((line) => line.startsWith('Incident'));
  assert.equal(incidents.length, 1);
  assert.match(incidents[0], /ran out of fuel/);
});
