import assert from 'node:assert/strict';
import { before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { describeSimulation } from 'bpmn-wasm/simulate';
import { build } from 'vite';
import { openTab, savedXml, set } from './many.js';
import { click, control, field, log, split, status, switchOn } from './simulating.js';
import { openSite } from './support.js';

// Stricter than the playground's: no inline styles either.
const headers = {
  'Content-Security-Policy': "default-src 'self'; img-src data:; script-src 'self' 'wasm-unsafe-eval'",
};
let files;

before(async () => {
  const root = fileURLToPath(new URL('viewer', import.meta.url));
  ({ output: files } = await build({ root, base: './', logLevel: 'error', build: { write: false, minify: false } }));
});

async function openViewer(t) {
  const { page } = await openSite(t);
  await page.route('**/viewer/**', (route) => {
    const file = files.find(({ fileName }) => route.request().url().endsWith(fileName));
    const contentType = { html: 'text/html', js: 'text/javascript', css: 'text/css' }[file.fileName.split('.').at(-1)];
    return route.fulfill({ headers, contentType, body: Buffer.from(file.code ?? file.source) });
  });
  await page.goto(new URL('viewer/index.html', page.url()).href);
  return page;
}

for (const kind of ['Viewer', 'NavigatedViewer']) {
  test(`a ${kind} simulates with the handlers and variables of its options, and cleans up`, async (t) => {
    const page = await openViewer(t);
    await page.evaluate(
      ([kind, xml]) => {
        const work = async ({ variables }) => ({ total: variables.count * 2 });
        return globalThis.show(kind, xml, { handlers: { work }, variables: { count: 21 } });
      },
      [kind, split('exclusiveGateway')],
    );
    await switchOn(page);
    await click(page, 'start');
    await status(page, 'Click a flow');
    await click(page, 'split-left');
    await status(page, 'Finished');
    assert.deepEqual((await log(page)).slice(-2), ['left', 'Completed']);
    assert.equal(await field(page, 'Value of total').inputValue(), '42');
    await page.evaluate(() => globalThis.viewer.destroy());
    assert.equal(await page.locator('[class*=bw-]').count(), 0);
  });
}

test('the service runs a diagram with the seed of the options, and reports a module that does not load', async (t) => {
  const page = await openViewer(t);
  const xml = split('exclusiveGateway');
  const runWith = (seed) =>
    page.evaluate(
      async ([xml, seed]) => {
        await globalThis.show('Viewer', xml, { seed });
        const { viewer } = globalThis;
        const simulation = viewer.get('simulation');
        const refusal = await simulation.reset().catch(({ code }) => code);
        const entered = [];
        viewer.on(
          'simulation.event',
          ({ event }) => void (event.type === 'element.entered' && entered.push(event.elementId)),
        );
        // Only the last of these may open an engine.
        await Promise.all([simulation.toggle(), simulation.toggle(), simulation.toggle()]);
        const offered = [simulation.trigger('left'), simulation.trigger('start')];
        simulation.step();
        const result = await simulation.runMany({ runs: 10 });
        viewer.destroy();
        return { refusal, offered, entered, seed: result.seed, runs: result.runs };
      },
      [xml, seed],
    );
  assert.deepEqual(await runWith(7), {
    refusal: 'CLOSED',
    offered: [false, true],
    entered: ['start', 'work'],
    seed: 7,
    runs: 10,
  });

  await page.evaluate((xml) => globalThis.show('Viewer', xml, { wasm: { engine: new Uint8Array(8) } }), xml);
  await control(page, 'Simulate').click();
  await status(page, 'This diagram cannot be simulated');
  assert.match(await page.locator('.bw-problems').textContent(), /engine\.wasm cannot be loaded/);
});

test('a viewer without the descriptor of bw: keeps the settings in its file, and reads them again', async (t) => {
  const page = await openViewer(t);
  await page.evaluate((xml) => globalThis.show('Viewer', xml, { seed: 7 }), split('exclusiveGateway'));
  await switchOn(page);
  await openTab(page);
  await set(page, { 'Weight of left': '3', 'Duration of work': '5-10 min' });
  await page.evaluate((xml) => globalThis.viewer.importXML(xml), await savedXml(page, 'viewer'));
  await switchOn(page);
  await openTab(page);
  await set(page, { 'Weight of left': '4' });
  const { scenario } = await describeSimulation(await savedXml(page, 'viewer'));
  assert.deepEqual(
    [scenario.seed, scenario.weights, scenario.durations],
    [7, { 'split-left': 4 }, { work: { min: 'PT5M', max: 'PT10M' } }],
  );
});
