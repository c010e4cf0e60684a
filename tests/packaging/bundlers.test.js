import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import * as vite8 from 'vite';
import * as vite7 from 'vite-7';
import webpack from 'webpack';
import { LOOPBACK, open, serve } from './browser.js';
import { EXPECTED, PATIENCE, project } from './project.js';

const patient = { timeout: PATIENCE };
const POLICY = { 'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:" };
const API = './node_modules/bpmn-wasm/pkg/dist/hosts/browser.js';

async function assertRunsInPageAndWorker(t, url) {
  const page = await open(t, url);
  assert.deepEqual(await page.evaluate(() => window.outcome), EXPECTED);
  const fromWorker = () =>
    new Promise((resolve) => {
      const worker = window.startWorker();
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve(message ?? 'the worker did not load');
    });
  assert.deepEqual(await page.evaluate(fromWorker), EXPECTED);
  return page;
}

test('a plain module script and a Web Worker run a model', patient, async (t) => {
  await assertRunsInPageAndWorker(t, `${await serve(t, '.')}plain.html`);
});

for (const [name, vite] of Object.entries({ 'Vite 8': vite8, 'Vite 7': vite7 })) {
  const defaults = { root: project, configFile: false, logLevel: 'error' };

  test(`${name}'s development server needs no configuration`, patient, async (t) => {
    const server = await vite.createServer({ ...defaults, server: LOOPBACK, optimizeDeps: { entries: 'index.html' } });
    t.after(() => server.close());
    await server.listen();
    const page = await assertRunsInPageAndWorker(t, server.resolvedUrls.local[0]);
    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map((entry) => entry.name));
    assert.match(loaded.join(), /\.vite\/deps\/bpmn-wasm/, 'the dependency optimiser has moved the package');
  });

  test(`${name}'s build needs no configuration, and no more of a policy than wasm-unsafe-eval`, patient, async (t) => {
    await vite.build({ ...defaults, base: '/site/' });
    await assertRunsInPageAndWorker(t, await serve(t, 'dist', { headers: POLICY }));
  });
}

for (const mode of ['development', 'production']) {
  test(`webpack needs no configuration in ${mode} mode`, patient, async (t) => {
    const path = join(project, mode);
    const stats = await promisify(webpack)({ mode, context: project, entry: './bundled.js', output: { path } });
    const { errors, warnings } = stats.toJson('errors-warnings');
    const aboutSize = ({ message }) => /size limit|performance recommendations/.test(message);
    assert.deepEqual([...errors, ...warnings.filter((warning) => !aboutSize(warning))], []);
    copyFileSync(join(project, 'main.html'), join(path, 'index.html'));
    await assertRunsInPageAndWorker(t, await serve(t, mode));
  });
}

test('esbuild, which copies only imported files, works with the wasm option', patient, async (t) => {
  const outdir = join(project, 'esbuild');
  const entryPoints = { main: join(project, 'imported-files.js') };
  await build({ entryPoints, outdir, bundle: true, logLevel: 'error', loader: { '.wasm': 'file' } });
  copyFileSync(join(project, 'main.html'), join(outdir, 'index.html'));
  const page = await open(t, await serve(t, 'esbuild'));
  assert.equal(await page.evaluate(() => window.outcome), 42);
});

test('a wasm URL that returns HTML gives advice, and following it works', patient, async (t) => {
  const page = await open(t, `${await serve(t, '.', { appType: 'spa' })}plain.html`);
  const attempt = async ([api, engine]) => {
    const { createEngine } = await import(api);
    return createEngine({ wasm: { engine } }).then(
      () => 'loaded',
      ({ code, message }) => `${code} ${message}`,
    );
  };
  const advice =
    /^LOAD_FAILED .*moved\/engine\.wasm returned HTML; serve the file there, or give its URL in the wasm option/;
  assert.match(await page.evaluate(attempt, [API, 'moved/engine.wasm']), advice);
  assert.equal(await page.evaluate(attempt, [API, 'node_modules/bpmn-wasm/pkg/dist/engine.wasm']), 'loaded');
});

test('a policy that forbids WebAssembly gives an error that names wasm-unsafe-eval', patient, async (t) => {
  const headers = { 'Content-Security-Policy': "script-src 'self' 'unsafe-inline'" };
  const page = await open(t, `${await serve(t, '.', { headers })}plain.html`);
  const error = await page.evaluate(() => window.outcome.catch(({ code, message }) => `${code} ${message}`));
  assert.match(error, /^LOAD_FAILED .*add 'wasm-unsafe-eval' to script-src/);
});
