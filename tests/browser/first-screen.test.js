import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { select } from './editing.js';
import { openSite } from './support.js';

/** In kilobytes, with gzip. */
const BUDGET = 210;

test(`the first screen loads at most ${BUDGET} kB of script, and the rest comes with its use`, async (t) => {
  const { page, requests } = await openSite(t);
  await page.waitForLoadState('networkidle');
  let bytes = 0;
  for (const url of requests.filter((url) => url.endsWith('.js'))) {
    bytes += gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length;
  }
  t.diagnostic(`${(bytes / 1000).toFixed(1)} kB`);
  assert.ok(bytes > 0 && bytes <= BUDGET * 1000, `${bytes} bytes`);
  assert.deepEqual(
    requests.filter((url) => url.endsWith('.wasm')),
    [],
  );

  await page.mouse.move(600, 400);
  await page.locator('.bw-verdict[data-verdict=sound]').waitFor();
  await select(page, 'pack');
  assert.deepEqual(
    requests.filter((url) => /camunda\d|layout/.test(url)),
    [],
  );
});
