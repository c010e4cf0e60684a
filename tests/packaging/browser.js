// Chromium, and a server that gives out a folder's files untouched.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { findChromium } from '../../scripts/chromium.js';
import { PATIENCE, project } from './project.js';

export const LOOPBACK = { host: '127.0.0.1', port: 0 };

let launched;

before(async () => {
  const executablePath = findChromium() ?? assert.fail('Chromium is not on PATH, and CHROMIUM is not set.');
  launched = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'], timeout: PATIENCE });
});
after(() => launched?.close());

/** Serves a folder of the project under /site/ for the test `t`, and returns that URL. `spa` gives index.html for a missing file. */
export async function serve(t, folder, { appType = 'mpa', headers } = {}) {
  const options = { root: project, base: '/site/', configFile: false, logLevel: 'silent', appType };
  const server = await preview({ ...options, build: { outDir: folder }, preview: { ...LOOPBACK, headers } });
  t.after(() => server.close());
  return server.resolvedUrls.local[0];
}

/** Opens a page in a profile of its own. */
export async function open(t, url) {
  const context = await launched.newContext();
  t.after(() => context.close());
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  page.on('pageerror', (error) => t.diagnostic(error.message));
  await page.goto(url);
  return page;
}
