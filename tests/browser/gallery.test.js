import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { button, enter, example, select } from './editing.js';
import { element, openSite, settled } from './support.js';

const examples = Object.values(
  JSON.parse(readFileSync(new URL('../../www/gallery/index.json', import.meta.url))),
).flat();

test('each example opens without a warning, wholly in view, with its lesson and variables', async (t) => {
  const { page } = await openSite(t);
  for (const { id, try: lesson, variables = {} } of examples) {
    await settled(page);
    const shown = await page.evaluate(() => {
      const box = (selector) => document.querySelector(selector).getBoundingClientRect();
      const [diagram, canvas] = [box('#canvas .viewport'), box('#canvas')];
      return {
        address: location.hash,
        lesson: document.querySelector('#lesson-text').textContent,
        warned: !document.querySelector('#notice').hidden,
        variables: window.modeler.get('simulation').variables,
        drawn: document.querySelectorAll('#canvas :is(.djs-shape, .djs-connection):not([data-element-id$=_label])')
          .length,
        inView:
          diagram.left > box('.djs-palette').right &&
          diagram.right < canvas.right &&
          diagram.top > canvas.top &&
          diagram.bottom < canvas.bottom,
      };
    });
    const drawn = example(id).match(/<bpmndi:BPMN(Shape|Edge)/g).length;
    assert.deepEqual(shown, { address: `#${id}`, lesson, warned: false, variables, drawn, inView: true });
    await page.click('#next');
  }
  await settled(page);
  assert.equal(await page.innerText('#lesson-title'), examples[0].title);
});

test('the gallery works by keyboard, and an address opens its example', async (t) => {
  const { page } = await openSite(t, { hash: '#exclusive' });
  await button(page, 'Examples').press('Enter');
  assert.equal(await page.locator('#gallery .card').count(), examples.length);
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await element(page, 'visa').waitFor();
  assert.equal(await page.innerText('#lesson-title'), 'Parallel gateway');
  await page.goto(page.url().replace('#parallel', '#link'));
  await element(page, 'knead').waitFor();
});

test('the diagram has most of the screen, keeps the bpmn.io mark, and needs no other site', async (t) => {
  const { page, requests } = await openSite(t);
  const { width, height } = await page.locator('#canvas').boundingBox();
  assert.ok(width * height > (1280 * 800 * 2) / 3);
  await page.locator('.bjs-powered-by').click({ trial: true });
  const folder = new URL('.', page.url()).href;
  assert.deepEqual(
    requests.filter((url) => !url.startsWith(folder)),
    [],
  );
});

test("a simulation takes the inspector's place, and goes on with the next example's variables", async (t) => {
  const { page } = await openSite(t, { hash: '#multi-instance' });
  await select(page, 'lay');
  await enter(page, 'Name', 'Cook');
  await button(page, 'Simulate').click();
  assert.equal(await page.isVisible('#inspector'), false);
  assert.equal(await page.isDisabled('#undo'), true);
  await page.click('#next');
  await button(page, 'Discard').click();
  await settled(page);
  await element(page, 'start').click();
  const started = await page.waitForFunction(() => window.modeler.get('simulation').engine.instances()[0]?.variables);
  assert.equal((await started.jsonValue()).goal, 150);
  await button(page, 'Stop simulating').click();
  assert.equal(await page.isVisible('#inspector'), true);
});
