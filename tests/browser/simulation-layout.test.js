import assert from 'node:assert/strict';
import { test } from 'node:test';
import { control, mark, simulate, status } from './simulating.js';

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
