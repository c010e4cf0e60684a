import assert from 'node:assert/strict';
import { test } from 'node:test';
import { click, control, mark, setVariable, simulate, split, status } from './simulating.js';

const frames = (page) =>
  page.evaluate(async () => {
    for (let count = 0; count < 2; count++) await new Promise(globalThis.requestAnimationFrame);
  });

test('the log follows the run while its height changes, unless the user has scrolled back', async (t) => {
  const { page } = await simulate(t, 'order');
  const list = page.locator('.bw-log ol');
  const isAtEnd = async () => {
    await frames(page);
    return list.evaluate((node) => node.scrollTop > 0 && node.scrollHeight - node.scrollTop - node.clientHeight < 2);
  };
  const act = async (name) => {
    await mark(page, name).click();
    await status(page, 'Click an awaited event');
  };
  for (const name of ['Start at Order placed', 'Start at Order placed', 'Fire Payment received']) await act(name);
  assert.ok(await isAtEnd());
  for (const name of ['Many runs', 'This run']) await page.getByRole('tab', { name }).click();
  assert.ok(await isAtEnd());
  for (let count = 0; count < 2; count++) await control(page, 'Side panel').click();
  await page.setViewportSize({ width: 1280, height: 720 });
  assert.ok(await isAtEnd());

  await list.evaluate((node) => (node.scrollTop = 30));
  await act('Start at Order placed');
  assert.equal(await list.evaluate((node) => node.scrollTop), 30);
  await list.evaluate((node) => (node.scrollTop = node.scrollHeight));
  await act('Fire Payment received');
  assert.ok(await isAtEnd());
});

test('on a narrow screen no control covers another, and an error can be read', async (t) => {
  const { page } = await simulate(t, 'order');
  await setVariable(page, 'quantity', '[');
  await status(page, 'The value is not JSON');
  for (const width of [320, 390, 700, 701]) {
    await page.setViewportSize({ width, height: 760 });
    const covered = await page.locator('.bw-toggle, .bw-toolbar :is(button, select, [role])').evaluateAll((nodes) =>
      nodes
        .filter((node) => {
          const { left, right, y, height } = node.getBoundingClientRect();
          // The button of the sheet lies in the padding of the status.
          const padding = parseFloat(globalThis.getComputedStyle(node).paddingRight);
          return [left + 2, right - 2 - padding].some(
            (x) => !node.contains(globalThis.document.elementFromPoint(x, y + height / 2)),
          );
        })
        .map((node) => node.ariaLabel ?? node.className),
    );
    assert.deepEqual(covered, [], `at ${width}`);
    assert.ok((await page.locator('.bw-status').boundingBox()).width > 200, `at ${width}`);
  }
});

test('marks around boundary events cover neither names nor each other', async (t) => {
  const { page } = await simulate(t, 'timer');
  await click(page, 'start');
  await status(page, 'Click an awaited event, or skip');
  await page.keyboard.press('n');
  await mark(page, 'Fire Await the payment').waitFor();
  const overlaps = () =>
    page.evaluate(() => {
      const all = (selector) => [...globalThis.document.querySelectorAll(selector)];
      const marks = all('.bw-chip, .bw-action, .bw-count');
      const meet = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
      return marks.flatMap((one, index) =>
        [...marks.slice(index + 1), ...all('.djs-label tspan')]
          .filter((other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
          .map((other) => [one, other].map((node) => node.ariaLabel ?? node.textContent)),
      );
    });
  assert.equal(await page.locator('.bw-chip').count(), 3);
  assert.deepEqual(await overlaps(), []);
  for (const zoom of [0.65, 1.5]) {
    await page.evaluate((scale) => globalThis.modeler.get('canvas').zoom(scale), zoom);
    await page.locator('.bw-chip').first().waitFor();
    assert.deepEqual(await overlaps(), [], `at ${zoom}`);
  }
});

test('the log shows the whole of a long condition, with its result', async (t) => {
  const condition = '["a rather long text", "and another one", "and a third"].length > 1000';
  const { page } = await simulate(t, split('exclusiveGateway', condition, 'true'));
  await click(page, 'start');
  await status(page, 'Finished');
  const row = control(page.locator('.bw-log'), `${condition} is false`);
  assert.ok(
    await row.evaluate((node) => node.scrollWidth <= node.clientWidth && node.scrollHeight <= node.clientHeight),
  );
});
