import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openModel, openSite } from './support.js';

test('opens a file', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, readFileSync(new URL('../../examples/order/order.bpmn', import.meta.url)));
  assert.ok((await page.locator('.djs-shape').count()) > 5);
});
