// Layouts, several diagrams in a file, and the files beside the diagram.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { button, currentXml, enter, example, saved, select, vendorFile } from './editing.js';
import { click, diagram, status, switchOn } from './simulating.js';
import { element, openModel, openSite, settled } from './support.js';

const DIAGRAM = /<bpmndi:BPMNDiagram.*<\/bpmndi:BPMNDiagram>/s;
const boxOf = (page, id) => element(page, id).locator('.djs-hit').boundingBox();

const shape = (id, x = 0) =>
  `<bpmndi:BPMNShape bpmnElement="${id}"><dc:Bounds x="${x}" y="0" width="100" height="80"/></bpmndi:BPMNShape>`;
const sheet = (name, subject, shapes) =>
  `<bpmndi:BPMNDiagram name="${name}"><bpmndi:BPMNPlane bpmnElement="${subject}">${shapes}</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>`;

test('a file whose layout is missing or empty is laid out', async (t) => {
  const { page } = await openSite(t);
  const bare = example('order').replace(/<(incoming|outgoing)>.*?<\/\1>/g, '');
  for (const layout of ['', sheet('Empty', 'orderProcess', '')]) {
    await openModel(page, bare.replace(DIAGRAM, layout));
    assert.match(await page.innerText('#notice'), /laid out automatically/);
    const [start, price] = [await boxOf(page, 'start'), await boxOf(page, 'price')];
    assert.ok(start.x + start.width < price.x);
    const count = (xml) => xml.match(/:BPMN(Shape|Edge) /g).length;
    assert.equal(count((await saved(page)).xml), count(example('order')));
  }
});

test('references with a prefix, and pools on the wrong plane, keep their own layout', async (t) => {
  const { page } = await openSite(t);
  const pool =
    '<collaboration id="both"><participant id="pool" processRef="process"/></collaboration><process id="none"/>';
  for (const xml of [
    vendorFile('<task id="work"/>')
      .replace('id="definitions"', 'xmlns:tns="urn:test" $&')
      .replace(DIAGRAM, sheet('Mine', 'tns:process', shape('tns:work', 77))),
    vendorFile('<task id="work"/>', pool).replace(DIAGRAM, sheet('Mine', 'none', shape('pool') + shape('work', 77))),
  ]) {
    await openModel(page, xml);
    assert.equal(await page.isVisible('#notice'), false);
    assert.equal(await element(page, 'work').isVisible(), true);
    assert.match(await currentXml(page), /x="77"/);
  }
});

test('nodes without a shape are named', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, vendorFile('<task id="work"/><task id="other" name="Unseen"/>'));
  assert.match(await page.innerText('#notice'), /no shape that can be shown: “Unseen”/);
  assert.match((await saved(page)).xml, /name="Unseen"/);
});

test('each diagram of a file has a tab, and edits and their undo outlast a change of tab', async (t) => {
  const { page } = await openSite(t);
  const roots =
    '<process id="second"><task id="more"/></process><process id="third" name="Undrawn"><task id="last"/></process>';
  const sheets = sheet('Sales', 'process', shape('work')) + sheet('Stock', 'second', shape('more'));
  await openModel(page, vendorFile('<task id="work"/>', roots).replace(DIAGRAM, sheets));
  assert.deepEqual(await page.locator('#diagrams button').allTextContents(), ['Sales', 'Stock', 'Undrawn']);
  await select(page, 'work');
  await enter(page, 'Name', 'Sell');
  await button(page, 'Undrawn').click();
  assert.deepEqual([await element(page, 'work').isVisible(), await element(page, 'last').isVisible()], [false, true]);
  await button(page, 'Stock').click();
  await select(page, 'more');
  await enter(page, 'Name', 'Count');
  assert.match((await saved(page)).xml, /name="Count".*name="Sell"/s);
  await page.click('#undo');
  await page.click('#undo');
  assert.doesNotMatch(await currentXml(page), /Count|Sell/);
  assert.equal(await page.innerText('#diagrams [aria-current=true]'), 'Sales');
});

test('two diagrams of the same process can both be seen', async (t) => {
  const { page } = await openSite(t);
  const sheets =
    sheet('Short', 'process', shape('work')) + sheet('Long', 'process', shape('work') + shape('more', 200));
  await openModel(page, vendorFile('<task id="work"/><task id="more"/>').replace(DIAGRAM, sheets));
  await button(page, 'Long').click();
  await element(page, 'more').waitFor();
  await page.locator('.bw-verdict:not([data-verdict=busy])').waitFor();
  await button(page, 'Short').click();
  await element(page, 'more').waitFor({ state: 'detached' });
  assert.equal((await saved(page)).xml.match(/<bpmndi:BPMNShape/g).length, 3);
});

const line = (tag, body) =>
  diagram(
    [
      ['startEvent', 'start', 0, 0],
      [tag, 'step', 1, 0, { body }],
      ['userTask', 'rest', 2, 0],
    ],
    [
      ['start', 'step'],
      ['step', 'rest'],
    ],
  );
const ZEEBE = 'xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"';
const caller = line('callActivity').replace('id="step"', '$& calledElement="pricing"');
const callee = line(
  'businessRuleTask',
  `<extensionElements><zeebe:calledDecision ${ZEEBE} decisionId="discount" resultVariable="discount"/></extensionElements>`,
).replaceAll('"process"', '"pricing"');
const decision = `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/" id="rules" name="Rules" namespace="urn:test">
  <decision id="discount" name="Discount"><literalExpression><text>6 * 7</text></literalExpression></decision>
</definitions>`;
const fileOf = (name, xml) => ({ name, mimeType: 'application/xml', buffer: Buffer.from(xml) });

/** Simulates the diagram, and gives the discount that any of its instances has worked out. */
async function discount(page) {
  await switchOn(page);
  await page.evaluate(() => {
    const { engine } = window.modeler.get('simulation');
    window.instances = new Set();
    engine.subscribe(() => engine.instances().forEach((instance) => window.instances.add(instance)));
  });
  await click(page, 'start');
  await status(page, 'Finished');
  const values = await page.evaluate(() => [...window.instances].map(({ variables }) => variables.discount));
  await button(page, 'Stop simulating').click();
  return values.find(Boolean);
}

test('a called process and a decision open beside the diagram, and the simulation uses them', async (t) => {
  const { page } = await openSite(t);
  await openModel(page, caller, 'main.bpmn');
  await page.setInputFiles('#file', fileOf('pricing.bpmn', callee));
  await button(page, 'Open beside').click();
  await settled(page);
  await openModel(page, decision, 'rules.dmn');
  assert.equal(await page.innerText('#file-name'), 'main.bpmn');
  await page.reload();
  await settled(page);
  assert.equal(await discount(page), 42);
  await button(page, 'Close rules.dmn').click();
  assert.equal(await discount(page), undefined);
});

test('of files that are opened together, the caller is the diagram, and a bad one is named', async (t) => {
  const { page } = await openSite(t);
  const files = [fileOf('rules.dmn', decision), fileOf('pricing.bpmn', callee), fileOf('main.bpmn', caller)];
  await page.setInputFiles('#file', files);
  await settled(page);
  assert.equal(await page.innerText('#file-name'), 'main.bpmn');
  const beside = () => page.locator('#beside li').allTextContents();
  assert.deepEqual(await beside(), ['rules.dmn×', 'pricing.bpmn×']);

  await page.setInputFiles('#file-beside', [fileOf('more.dmn', decision), fileOf('cut.dmn', decision.slice(0, 150))]);
  await settled(page);
  assert.match(await page.innerText('#notice'), /cut.dmn: It is not well-formed/);
  assert.deepEqual(await beside(), ['rules.dmn×', 'pricing.bpmn×']);
  await page.click('#new');
  await settled(page);
  assert.equal(await page.isVisible('#beside'), false);
});
