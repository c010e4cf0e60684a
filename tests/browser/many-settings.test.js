// The settings of many runs are kept in the file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { describeSimulation, simulate as simulateMany } from 'bpmn-wasm/simulate';
import { openMany, openTab, runMany, savedXml, set } from './many.js';
import { addVariable, control, field, simulate, split, switchOn } from './simulating.js';

const valuesOf = (page) =>
  page.locator('.bw-form :is(input, select)').evaluateAll((all) => all.map((one) => [one.ariaLabel, one.value]));
const shownResult = (page) => page.locator('.bw-report').textContent();

test('variables, weights and durations give the same figures in another page, and in `simulate`', async (t) => {
  const { page } = await simulate(t, split('exclusiveGateway', 'amount > 10 && Math.random() < 0.5'));
  await addVariable(page, 'amount', '50');
  await openTab(page);
  await set(page, { 'Weight of left': '3', 'Duration of work': '10 ± 2 min', 'Number of runs': '200', Seed: '5' });
  await field(page, 'Distribution: Duration of work').selectOption('Log-normal');
  await runMany(page);
  const xml = await savedXml(page);

  const other = await simulate(t, xml);
  assert.equal(await field(other.page, 'Value of amount').inputValue(), '50');
  await openTab(other.page);
  assert.deepEqual(await valuesOf(other.page), await valuesOf(page));
  await runMany(other.page);
  assert.equal(await shownResult(other.page), await shownResult(page));

  const inPage = await page.evaluate(() => globalThis.modeler.get('simulation').runMany());
  assert.deepEqual(JSON.parse(JSON.stringify(inPage)), JSON.parse(JSON.stringify(await simulateMany(xml))));
  assert.deepEqual([inPage.runs, inPage.seed], [200, 5]);
});

test('looking changes no file, an edit can be undone, and a setting outlasts a change of type', async (t) => {
  const { page } = await openMany(t, split('exclusiveGateway'));
  const original = await savedXml(page);
  await runMany(page);
  assert.equal(await savedXml(page), original);

  await set(page, { 'Duration of work': '1 h' });
  await control(page, 'Stop simulating').click();
  await page.locator('#undo').click();
  assert.equal(await savedXml(page), original);
  await page.locator('#redo').click();
  await page.evaluate(() => {
    const { modeler } = globalThis;
    modeler.get('bpmnReplace').replaceElement(modeler.get('elementRegistry').get('work'), { type: 'bpmn:UserTask' });
  });
  await switchOn(page);
  await openTab(page);
  assert.equal(await field(page, 'Duration of work').inputValue(), '1 h');
  await set(page, { 'Duration of work': '' });
  assert.doesNotMatch(await savedXml(page), /bw:simulation/);
});

test('a wrong setting in a file is marked at its field, and can be corrected', async (t) => {
  const setting = '<bw:simulation xmlns:bw="urn:bpmn-wasm:1"><bw:duration value="soon"/></bw:simulation>';
  const xml = split('exclusiveGateway').replace('name="work">', `$&<extensionElements>${setting}</extensionElements>`);
  const { page } = await openMany(t, xml);
  await field(page, 'Duration of work').and(page.locator('[aria-invalid]')).waitFor();
  await set(page, { 'Duration of work': '' });
  await runMany(page);
});

test("BIMP's parameters are imported on request", async (t) => {
  const parameters = `<qbp:processSimulationInfo xmlns:qbp="http://www.qbp-simulator.com/Schema201212" processInstances="30">
    <qbp:arrivalRateDistribution type="FIXED" mean="600"><qbp:timeUnit>minutes</qbp:timeUnit></qbp:arrivalRateDistribution>
    <qbp:resources><qbp:resource id="r" name="Clerk" totalAmount="2" costPerHour="20"/></qbp:resources>
    <qbp:elements><qbp:element id="e" elementId="work">
      <qbp:durationDistribution type="FIXED" mean="300"><qbp:timeUnit>minutes</qbp:timeUnit></qbp:durationDistribution>
      <qbp:resourceIds><qbp:resourceId>r</qbp:resourceId></qbp:resourceIds>
    </qbp:element></qbp:elements></qbp:processSimulationInfo>`;
  const xml = split('exclusiveGateway').replace('</definitions>', `${parameters}$&`);
  const { page } = await openMany(t, xml);
  await control(page, 'Import them').click();
  assert.equal(await field(page, 'Members of Clerk').inputValue(), '2');
  assert.equal(await field(page, 'Duration of work').inputValue(), '5 min');
  const { scenario } = await describeSimulation(await savedXml(page));
  assert.deepEqual([scenario.runs, scenario.resources.Clerk.elements], [30, ['work']]);
});
