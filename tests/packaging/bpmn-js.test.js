import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'vite';
import { root } from '../../scripts/shell.js';
import { open, serve } from './browser.js';
import { here, npm, PATIENCE, project, tarball } from './project.js';

const OLDEST = here('node_modules/bpmn-js-oldest');
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

for (const version of ['8.10.0', '18.0.0', '99.0.0-alpha.1']) {
  test(`the package installs beside bpmn-js ${version}`, () => {
    const folder = join(project, `beside-${version}`);
    // npm looks only at a peer's name and version.
    mkdirSync(join(folder, 'peer'), { recursive: true });
    writeFileSync(join(folder, 'peer', 'package.json'), JSON.stringify({ name: 'bpmn-js', version }));
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies: { 'bpmn-js': 'file:peer' } }));
    npm(`install --offline --no-audit --no-fund --strict-peer-deps "${tarball}"`, folder);
    assert.equal(manifestIn(join(folder, 'node_modules', 'bpmn-js')).version, version);
    assert.equal(manifestIn(join(folder, 'node_modules', 'bpmn-wasm')).name, 'bpmn-wasm');
  });
}

test('the module works on the oldest bpmn-js that the manual names', { timeout: PATIENCE }, async (t) => {
  const [, named] = /needs bpmn-js (\d+\.\d+) or later/.exec(readFileSync(join(root, 'docs', 'modeler.md'), 'utf8'));
  assert.equal(manifestIn(OLDEST).version, `${named}.0`);
  await build({
    root: project,
    base: '/site/',
    configFile: false,
    logLevel: 'error',
    resolve: { alias: { 'bpmn-js': OLDEST } },
    build: { outDir: 'oldest', minify: false, rolldownOptions: { input: join(project, 'modeler.html') } },
  });
  const page = await open(t, `${await serve(t, 'oldest')}modeler.html`);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const xml = readFileSync(join(root, 'examples', 'service', 'order.bpmn'), 'utf8');
  await page.evaluate((xml) => window.modeler.importXML(xml), xml);

  const press = (key) => page.locator('.djs-container > svg').press(key);
  const status = (text) => page.locator('.bw-status', { hasText: text }).waitFor();
  const mark = (name) => page.locator('.djs-overlay-container').getByRole('button', { name });
  const survivesDelete = async () => {
    await page.evaluate(() =>
      window.modeler.get('selection').select(window.modeler.get('elementRegistry').get('ship')),
    );
    await press('Delete');
    return page.evaluate(() => window.modeler.get('elementRegistry').get('ship') !== undefined);
  };

  await page.getByRole('button', { name: 'Simulate', exact: true }).click();
  await status('Click a start event');
  await page.getByLabel('Speed', { exact: true }).selectOption('16');
  await mark('Start at Order placed').click();
  await mark('14 days').click();
  await status('Finished');
  const log = await page.locator('.bw-log .bw-pointer').allTextContents();
  assert.deepEqual(log.slice(-3), ['Release the stock', 'Order lapsed', 'Completed']);
  assert.equal(await survivesDelete(), true, 'editing is locked');

  await press('r');
  await status('Click a start event');
  await press('t');
  await page.getByRole('button', { name: 'Simulate', exact: true }).waitFor();
  assert.equal(await survivesDelete(), false, 'editing works again');
  assert.deepEqual(errors, []);
});
