import assert from 'node:assert/strict';
import { test } from 'node:test';
import { currentXml } from './editing.js';
import { control, diagram, marked } from './simulating.js';
import { openModel, openSite } from './support.js';

const block = (split, join) =>
  diagram(
    [
      ['startEvent', 'start', 0, 1],
      [split, 'split', 1, 1],
      ['task', 'a', 2, 0, { name: '<img src=x>' }],
      ['task', 'b', 2, 2, { name: '<img src=y>' }],
      [join, 'join', 3, 1],
      ['endEvent', 'end', 4, 1],
    ],
    [
      ['start', 'split'],
      ['split', 'a'],
      ['split', 'b'],
      ['a', 'join'],
      ['b', 'join'],
      ['join', 'end'],
    ],
  );

const verdict = (page, name) => page.locator(`.bw-verdict[data-verdict=${name}] summary`);
const tracedFlows = (page) => page.locator('.bw-traced').evaluateAll((nodes) => nodes.map((node) => node.dataset.flow));

async function showFinding(t, xml) {
  const { page } = await openSite(t);
  await openModel(page, xml);
  await verdict(page, 'unsound').click();
  await control(page, 'Show me').click();
  await marked(page, 'join', 'highlight').waitFor();
  return page;
}

test('a deadlock is marked, played, and repaired by one click that can be undone', async (t) => {
  const page = await showFinding(t, block('exclusiveGateway', 'parallelGateway'));
  assert.equal(page.workers().length, 1);
  assert.equal(await verdict(page, 'unsound').innerText(), '1 error');
  assert.match(await page.innerText('.bw-verdict p'), /waits for ever for a token from the task '<img src=y>'/);
  assert.equal(await page.locator('.djs-shape.bw-found-error').count(), 2);
  assert.deepEqual(await tracedFlows(page), ['a-join']);

  await control(page, 'Repair').click();
  await verdict(page, 'sound').waitFor();
  assert.doesNotMatch(await currentXml(page), /parallelGateway/);
  assert.equal(await page.locator('.bw-found-error, .bw-traced, .bw-highlight').count(), 0);

  await page.evaluate(() => window.modeler.get('commandStack').undo());
  await marked(page, 'join', 'found-error').waitFor();
  assert.match(await currentXml(page), /parallelGateway id="join"/);
});

test('two tokens are shown on their flow, and a simulation takes the canvas back', async (t) => {
  const page = await showFinding(t, block('parallelGateway', 'exclusiveGateway'));
  assert.deepEqual(await tracedFlows(page), ['join-end', 'join-end']);
  await control(page, 'Simulate').click();
  await verdict(page, 'unsound').waitFor({ state: 'hidden' });
  assert.deepEqual(await tracedFlows(page), []);
});
