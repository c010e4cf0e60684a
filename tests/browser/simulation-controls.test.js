import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  click,
  control,
  diagram,
  endless,
  field,
  log,
  mark,
  marked,
  simulate,
  split,
  status,
  switchOn,
  tokens,
} from './simulating.js';
import { element, openModel, openSite } from './support.js';

const saved = (page) => page.evaluate(async () => (await globalThis.modeler.saveXML()).xml);

async function drag(page, id) {
  const { x, y } = await element(page, id).boundingBox();
  await element(page, id).hover();
  await page.mouse.down();
  await page.mouse.move(x, y - 60, { steps: 3 });
  await page.mouse.up();
}

test('the toggle locks editing, and the panel leaves the diagram most of the screen', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway'));
  const before = await saved(page);
  await drag(page, 'work');
  await element(page, 'work').dblclick();
  assert.equal(await page.locator('.djs-direct-editing-content, .djs-palette:visible').count(), 0);
  await page.evaluate(() =>
    globalThis.modeler.get('selection').select(globalThis.modeler.get('elementRegistry').get('work')),
  );
  for (const key of ['Delete', 'ArrowDown']) await page.locator('.djs-container > svg').press(key);
  assert.equal(await saved(page), before);

  const canvas = () => page.locator('.djs-container').boundingBox();
  const { width, height } = await canvas();
  assert.ok(width * height > 1280 * 800 * 0.6);
  await page.locator('.bjs-powered-by').click({ trial: true });
  await control(page, 'Side panel').click();
  assert.equal((await canvas()).width, 1280);

  await control(page, 'Stop simulating').click();
  assert.equal(await page.locator('.bw-mark, .bw-panel, .bw-toolbar, .bw-offered').count(), 0);
  await drag(page, 'work');
  assert.notEqual(await saved(page), before);
});

test('a sketch runs by clicks on its start, a task and a flow, and never fetches the sandbox', async (t) => {
  // The example that the page opens with is verified, so it must have no expression either.
  const { page, requests } = await openSite(t, { hash: '#sketch' });
  await openModel(page, split('exclusiveGateway'));
  await switchOn(page);
  await click(page, 'work');
  await click(page, 'start');
  await status(page, 'Click the paused activity');
  await click(page, 'start');
  await status(page, 'Click the paused activity');
  assert.deepEqual(await tokens(page), ['1 token of instance 1 at work', '1 token of instance 2 at work']);
  const colours = await page
    .locator('.bw-count')
    .evaluateAll((nodes) => nodes.map((node) => globalThis.getComputedStyle(node).backgroundColor));
  assert.equal(new Set(colours).size, 2);

  await click(page, 'work');
  await status(page, 'Click a flow');
  await click(page, 'split-right');
  await status(page, 'Click the paused activity');
  assert.deepEqual((await log(page)).slice(-4), ['Chose right', 'split', 'right', 'Completed']);
  await mark(page, 'Pause at work').click();
  await status(page, 'Click a flow');
  assert.deepEqual(await tokens(page), ['1 token of instance 2 at split']);
  assert.deepEqual([...new Set(requests.flatMap((url) => /(\w+)-[^/]*\.wasm$/.exec(url)?.[1] ?? []))], ['engine']);
});

test('several flows are chosen by keyboard, and choosing none is refused', async (t) => {
  const { page } = await simulate(t, split('inclusiveGateway'));
  await mark(page, 'Start at start').press('Enter');
  await mark(page, 'Confirm split').press('Enter');
  await status(page, 'Pick at least one flow');
  await mark(page, 'Choose left').press('Space');
  assert.equal(await page.locator(':focus').getAttribute('aria-pressed'), 'true');
  await control(page.locator('.bw-waiting'), 'Choose right').press('Enter');
  await mark(page, 'Confirm split').press('Enter');
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(3), ['Chose left, right', 'split', 'left', 'right', 'Completed']);
});

for (const [how, act] of [
  ['buttons', (page, name) => control(page, name).click()],
  ['keys', (page, name) => page.locator('.djs-container > svg').press({ Step: 's', Reset: 'r' }[name] ?? 'Space')],
]) {
  test(`pause, step, play and reset work by ${how}`, async (t) => {
    const { page } = await simulate(t, split('parallelGateway'));
    await act(page, 'Pause');
    await click(page, 'start');
    assert.deepEqual(await tokens(page), ['1 token of instance 1 at start']);
    await act(page, 'Step');
    await field(page, '1 token of instance 1 at work').waitFor();
    assert.deepEqual(await log(page), ['Started Process', 'start']);
    await act(page, 'Play');
    await status(page, 'Finished');
    await act(page, 'Reset');
    await status(page, 'Click a start event');
    assert.deepEqual(await log(page), []);
    assert.equal(await page.locator('.bw-taken').count(), 0);
  });
}

test('a token travels along its flow at the speed that the keys set', async (t) => {
  const { page } = await simulate(t, split('parallelGateway'));
  await page.evaluate(() => (globalThis.modeler.get('simulation').speed = 0.1));
  await click(page, 'start');
  const token = page.locator('.bw-token[data-flow=start-work]');
  const position = async () => (await token.getAttribute('transform')).match(/[\d.]+/g).map(Number);
  const [from] = await position();
  await token.and(page.locator(`:not([transform^="translate(${from} "])`)).waitFor();
  const [x, y] = await position();
  assert.ok(from >= 218 && x > from && x < 330 && y === 340, `from ${from} to ${x}, ${y}`);
  for (const key of '++++-') await page.keyboard.press(key);
  assert.equal(await field(page, 'Speed').inputValue(), '2');
  await status(page, 'Finished');
  await page.keyboard.press('t');
  assert.equal(await page.locator('.bw-toggle').textContent(), 'Simulate');
});

test('pools exchange messages, and the clock skips to the next timer', async (t) => {
  const { page } = await simulate(t, 'message');
  await mark(page, 'Start at Hungry').click();
  await status(page, 'Click an awaited event, or skip');
  assert.deepEqual(await tokens(page), [
    '1 token of instance 1 at Pizza arrives',
    '1 token of instance 2 at 12 minutes in the oven',
  ]);
  await control(page, 'Skip to the next timer').click();
  await status(page, 'Finished');
  assert.equal(await page.getByRole('timer').textContent(), '+12 min');

  await page.keyboard.press('r');
  await status(page, 'Click a start event');
  assert.equal(await page.getByRole('timer').textContent(), '+0 s');
  await mark(page, 'Start at Order received').click();
  await status(page, 'Click an awaited event, or skip');
  await field(page, 'Speed').selectOption('0.5');
  await page.locator('.djs-container > svg').press('n');
  await page.locator('path.bw-token').waitFor();
});

test('a collapsed sub-process shows that something waits inside, and opens there', async (t) => {
  const inside = [
    [
      ['startEvent', 'in', 0, 0],
      ['intermediateCatchEvent', 'reply', 1, 0],
      ['endEvent', 'out', 2, 0],
    ],
    [
      ['in', 'reply'],
      ['reply', 'out'],
    ],
  ];
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['subProcess', 'box', 1, 0, { inside }],
    ['endEvent', 'end', 2, 0],
  ];
  const { page } = await simulate(
    t,
    diagram(nodes, [
      ['start', 'box'],
      ['box', 'end'],
    ]),
  );
  await click(page, 'start');
  await status(page, 'Click an awaited event');
  assert.ok(await field(page, '1 token of instance 1 at box').isVisible());
  await page.locator('.bw-waiting .bw-pointer').hover();
  await marked(page, 'box', 'highlight').waitFor();
  await mark(page, 'Show what waits in box').click();
  await field(page, '1 token of instance 1 at reply').waitFor();
  await click(page, 'reply');
  await status(page, 'Finished');
  assert.deepEqual((await log(page)).slice(-5), ['reply', 'out', 'box', 'end', 'Completed']);
});

test('a signal reaches a catch that its own instance comes to later', async (t) => {
  const body = '<signalEventDefinition/>';
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['intermediateThrowEvent', 'shout', 1, 0, { body }],
    ['task', 'walk', 1, 1],
    ['intermediateCatchEvent', 'hear', 2, 1, { body }],
  ];
  const { page } = await simulate(
    t,
    diagram(nodes, [
      ['start', 'shout'],
      ['start', 'walk'],
      ['walk', 'hear'],
    ]),
  );
  await click(page, 'start');
  await status(page, 'Finished');
  assert.ok((await log(page)).includes('hear'));
});

test('an endless loop keeps a bounded log, and can be paused, rewound and reset', async (t) => {
  const { page } = await simulate(t, endless);
  await click(page, 'start');
  await page.evaluate(() => {
    const simulation = globalThis.modeler.get('simulation');
    for (let step = 0; step < 1000; step++) simulation.step();
    simulation.play();
  });
  await page.getByText('older rows are dropped').waitFor();
  await control(page, 'Pause').click();
  await status(page, 'Paused');
  assert.equal((await log(page)).length, 300);
  await page.locator('.bw-rewind').nth(1).click();
  await page.locator('.bw-log li:only-child').waitFor();
  await control(page, 'Reset').click();
  await status(page, 'Click a start event');
  assert.equal(await page.evaluate(() => globalThis.modeler.get('simulation').engine.stats().instances), 0);
});

for (const [how, skipThrice] of [
  [
    'clicks',
    async (page) => {
      for (const day of [4, 7, 11]) {
        await control(page, 'Skip to the next timer').click();
        await page.getByRole('timer').getByText(`+${day} d`).waitFor();
      }
    },
  ],
  [
    'calls that do not wait for each other',
    (page) => page.evaluate(() => Promise.all([1, 2, 3].map(() => globalThis.modeler.get('simulation').skip()))),
  ],
]) {
  test(`moving tokens finish before time passes, with skips by ${how}`, async (t) => {
    const { page } = await simulate(t, 'timer');
    await click(page, 'start');
    await status(page, 'Click an awaited event, or skip');
    await page.keyboard.press('n');
    await mark(page, 'Fire Await the payment').waitFor();
    await field(page, 'Speed').selectOption('0.5');
    await skipThrice(page);
    await field(page, 'Speed').selectOption('16');
    await status(page, 'Finished');
    const rows = await page.evaluate(() => globalThis.modeler.get('simulation').log);
    const days = (id) => rows.filter(({ elementId }) => elementId === id).map(({ time }) => time / 86_400_000);
    assert.deepEqual(['remind', 'reminded', 'collect'].map(days), [[4, 7], [4, 7], [11]]);
  });
}

test('a skip is refused while a token loops without end, and works once a pause holds it', async (t) => {
  const body = '<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>';
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['task', 'ping', 1, 0],
    ['task', 'pong', 2, 1],
    ['intermediateCatchEvent', 'hour', 1, 2, { body }],
  ];
  const flows = [
    ['start', 'ping'],
    ['ping', 'pong'],
    ['pong', 'ping'],
    ['start', 'hour'],
  ];
  const { page } = await simulate(t, diagram(nodes, flows));
  await click(page, 'start');
  await mark(page, 'Fire hour').waitFor();
  await page.keyboard.press('n');
  await status(page, 'Tokens keep moving');
  assert.equal(await page.getByRole('timer').textContent(), '+0 s');
  await click(page, 'pong');
  await page.keyboard.press('n');
  await page.getByRole('timer').getByText('+1 h').waitFor();
});

test('Space plays and pauses after a click on a button, and presses one that Tab has reached', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway'));
  const state = () =>
    page.evaluate(() => {
      const { playing, engine } = globalThis.modeler.get('simulation');
      return [playing, engine.stats().instances];
    });
  for (const [target, expected] of [
    [control(page, 'Reset'), [false, 0]],
    [mark(page, 'Pause at work'), [true, 0]],
    [mark(page, 'Start at start'), [false, 1]],
  ]) {
    await target.click();
    await page.keyboard.press('Space');
    assert.deepEqual(await state(), expected);
  }
  assert.equal(await mark(page, 'Pause at work').getAttribute('aria-pressed'), 'true');
  for (const key of ['Tab', 'Shift+Tab', 'Space']) await page.keyboard.press(key);
  assert.deepEqual(await state(), [false, 2]);
});

test('in an ad-hoc sub-process of Camunda 8, the user starts elements and then finishes it', async (t) => {
  const body = `<extensionElements><taskDefinition xmlns="http://camunda.org/schema/zeebe/1.0" type="agent"/></extensionElements>`;
  const inside = [[['serviceTask', 'search', 0, 0]], []];
  const nodes = [
    ['startEvent', 'start', 0, 0],
    ['adHocSubProcess', 'assist', 1, 0, { body, inside }],
  ];
  const { page } = await simulate(t, diagram(nodes, [['start', 'assist']]));
  await click(page, 'start');
  await control(page, 'Start search').first().click();
  await page.locator('.bw-log', { hasText: 'Started search' }).waitFor();
  await mark(page, 'Finish assist').click();
  await page.locator('.bw-log', { hasText: 'Finished assist' }).waitFor();
  assert.deepEqual(await tokens(page), []);
});
