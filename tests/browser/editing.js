// What the tests of the playground's own controls share.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';

export const example = (id) => readFileSync(new URL(`../../www/gallery/${id}.bpmn`, import.meta.url), 'utf8');

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const field = (page, label) => page.locator('#inspector').getByLabel(label, { exact: true });

/** Waits until the panel shows the element. */
export const shown = (page, id) =>
  page.waitForFunction((id) => document.querySelector('#fields [name=id]')?.value === id, id);

export const select = async (page, id) => {
  await page.locator('#selected').selectOption(id);
  await shown(page, id);
};

export const enter = async (page, label, value) => {
  const input = typeof label === 'string' ? field(page, label) : label;
  await input.fill(value);
  await input.blur();
};

/** The panel's input of this name, where several have the same label. */
export const entry = (page, name) => page.locator(`#fields [name="${name}"]`);

/** Chooses from the context pad's menu of types. */
export const changeType = async (page, id) => {
  await page.click('.djs-context-pad [data-action=replace]');
  await page.click(`.djs-popup [data-id=${id}]`);
};

/** The file that `action` downloads. */
export const saved = async (page, action = () => page.click('#save')) => {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), xml: (await buffer(await download.createReadStream())).toString() };
};

export const currentXml = (page) => page.evaluate(async () => (await window.modeler.saveXML()).xml);

/** One activity with the id `work`, in a file that declares the namespaces of Camunda 7 and 8 and of Flowable. */
export const vendorFile = (activity, roots = '') => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" xmlns:flowable="http://flowable.org/bpmn"
    id="definitions" targetNamespace="urn:test">
  ${roots}<process id="process" isExecutable="true">${activity}</process>
  <bpmndi:BPMNDiagram id="diagram"><bpmndi:BPMNPlane id="plane" bpmnElement="process">
    <bpmndi:BPMNShape id="shape" bpmnElement="work"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
  </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
</definitions>`;
