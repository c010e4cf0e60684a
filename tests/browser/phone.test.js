import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control, field, log, status } from './simulating.js';
import { element, openSite } from './support.js';

const openPhone = (t, width, height) => openSite(t, { viewport: { width, height }, hasTouch: true, isMobile: true });
const canvasOf = (page) => page.locator('#canvas .djs-container').boundingBox();
const pauses = (page) => page.locator('.bw-pause[aria-pressed=true]').count();

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Moves each finger from its first point to its second. */
async function swipe(page, ...fingers) {
  const device = await page.context().newCDPSession(page);
  const touch = (type, share) => {
    const touchPoints = fingers.map(([from, to], id) => ({
      id,
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
    }));
    return device.send('Input.dispatchTouchEvent', { type, touchPoints });
  };
  await touch('touchStart', 0);
  for (const share of [0.5, 1, 1]) await touch('touchMove', share);
  // A finger that lifts while it moves starts a fling, and Chromium spends the next tap on stopping that.
  await page.waitForTimeout(150);
  await device.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

async function assertDiagramHasScreen(page, share) {
  const [canvas, drawn] = [
    await canvasOf(page),
    await page.locator('#canvas .layer-root-1, #canvas .viewport').first().boundingBox(),
  ];
  const { width, height } = page.viewportSize();
  assert.ok(canvas.width * canvas.height > width * height * share, JSON.stringify(canvas));
  assert.ok(drawn.x >= canvas.x && drawn.x + drawn.width <= canvas.x + canvas.width);
  assert.ok(drawn.y >= canvas.y && drawn.y + drawn.height <= canvas.y + canvas.height);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
}

for (const [width, height] of [
  [390, 720],
  [375, 553],
  [667, 331],
]) {
  test(`at ${width}×${height} the diagram has the screen, and a tap does what it means`, async (t) => {
    const { page } = await openPhone(t, width, height);
    await assertDiagramHasScreen(page, 0.7);
    await control(page, 'Simulate').tap();
    await status(page, 'Click a start event');
    await field(page, 'Speed').selectOption('16');
    await assertDiagramHasScreen(page, 0.7);

    const start = await centreOf(element(page, 'start').locator('.djs-hit'));
    await page.touchscreen.tap(start.x + 3, start.y + 14);
    await status(page, 'Click an awaited event');
    assert.equal(await pauses(page), 0);
    const task = await centreOf(page.locator('.djs-shape.bw-pausable').first());
    await page.touchscreen.tap(task.x, task.y);
    await page.locator('.bw-pause[aria-pressed=true]').waitFor();

    await control(page, 'Side panel').tap();
    await assertDiagramHasScreen(page, 0.3);
    await control(page.locator('.bw-waiting'), 'Fire Payment received').tap();
    await status(page, 'Finished');
    assert.equal((await log(page)).filter((line) => line.startsWith('Started')).length, 1);
  });
}

test('fingers pan and pinch the diagram, and move the sheets', async (t) => {
  const { page } = await openPhone(t, 390, 720);
  const shape = element(page, 'start').locator('.djs-hit');
  const assertNear = (actual, expected) => assert.ok(Math.abs(actual - expected) < 2, `${actual} is not ${expected}`);
  const pan = async (dx) => {
    const from = await centreOf(shape);
    await swipe(page, [from, { x: from.x + dx, y: from.y + 20 }]);
    const to = await centreOf(shape);
    assertNear(to.x, from.x + dx);
    assertNear(to.y, from.y + 20);
  };
  await pan(80);
  const tasks = () =>
    page.evaluate(() => window.modeler.get('elementRegistry').filter(({ type }) => type === 'bpmn:Task').length);
  const before = await tasks();
  await page.locator('[data-action="create.task"]').tap();
  await page.touchscreen.tap(150, 560);
  assert.equal(await tasks(), before + 1);
  await page.touchscreen.tap(40, 180);
  // bpmn-js ignores a tap that comes right after it has placed a shape, which then stays selected.
  await page.evaluate(() => window.modeler.get('selection').select(null));
  await control(page, 'Properties').tap();
  assert.ok(await page.locator('main > aside').isVisible());
  await control(page, 'Properties').tap();
  assert.equal(await page.locator('main > aside').isVisible(), false);

  await control(page, 'Simulate').tap();
  await status(page, 'Click a start event');
  await pan(120);
  const [{ x, y }, { width }] = [await centreOf(shape), await shape.boundingBox()];
  await swipe(page, ...[-1, 1].map((side) => [30, 90].map((gap) => ({ x: x + side * gap, y }))));
  assertNear((await shape.boundingBox()).width, 3 * width);
  assertNear((await centreOf(shape)).x, x);
  assert.deepEqual([await log(page), await pauses(page), await page.evaluate(() => visualViewport.scale)], [[], 0, 1]);

  for (const [distance, state] of [
    [-60, 'visible'],
    [60, 'hidden'],
  ]) {
    const from = await centreOf(page.locator('.bw-status'));
    await swipe(page, [from, { x: from.x, y: from.y + distance }]);
    await page.locator('.bw-panel').waitFor({ state });
  }
  await page.locator('.bw-status').tap();
  await page.locator('.bw-panel').waitFor();
});
