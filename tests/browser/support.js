// Opens the built playground in Chromium. Build it first with `npm run playground:build`.
import assert from 'node:assert/strict';
import { after, before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { findChromium } from '../../scripts/chromium.js';

// bpmn-js sets style attributes, and embeds its font and some icons.
const POLICY = "default-src 'self' data:; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'";

let server;
let launched;

before(async () => {
  const executablePath = findChromium() ?? assert.fail('Chromium is not on PATH, and CHROMIUM is not set.');
  server = await preview({
    root: fileURLToPath(new URL('../../www', import.meta.url)),
    // Served from a folder, the site works only if its paths are relative.
    base: '/site/',
    appType: 'mpa',
    logLevel: 'silent',
    preview: { host: '127.0.0.1', port: 0, headers: { 'Content-Security-Policy': POLICY } },
  });
  launched = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
});

after(async () => {
  await launched?.close();
  await server?.close();
});

export const siteUrl = () => server.resolvedUrls.local[0];

/** Resolves once the page has shown or refused the model that it is loading. */
export const settled = (page) => page.locator('body[aria-busy=false]').waitFor();

/**
 * Opens the playground at 1280×800 for the test `t`, which fails on any uncaught error, console error or breach of the policy.
 * `requests` collects the URLs asked for. A test that expects a problem takes it out of `problems`.
 * In the page, `window.modeler` is the bpmn-js modeler.
 */
export const openSite = async (t, { hash = '', ...options } = {}) => {
  const context = await launched.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const requests = [];
  const problems = [];
  context.on('request', (request) => requests.push(request.url()));
  page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.addInitScript(() =>
    addEventListener('securitypolicyviolation', (event) =>
      console.error(`${event.violatedDirective}: ${event.blockedURI}`),
    ),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(siteUrl() + hash);
  await settled(page);
  return { page, requests, problems };
};

/** Opens XML, as text or bytes, through the file input. */
export const openModel = async (page, xml, name = 'model.bpmn') => {
  await page.locator('#file').setInputFiles({ name, mimeType: 'application/xml', buffer: Buffer.from(xml) });
  await settled(page);
};

/** The shape or flow with this id. */
export const element = (page, id) => page.locator(`.djs-element[data-element-id="${id}"]`);
