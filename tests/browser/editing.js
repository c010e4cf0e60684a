// What the tests of the playground's own controls share.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';

export const example = (id) => readFileSync(new URL(`../../www/gallery/${id}.bpmn`, import.meta.url), 'utf8');

export const button = (page, name) => page.getByRole('button', { name, exact: true });

export const field = (page, label) => page.locator('#inspector').getByLabel(label, { exact: true });

export const select = (page, id) => page.locator('#selected').selectOption(id);

export const enter = async (page, label, value) => {
  await field(page, label).fill(value);
  await field(page, label).blur();
};

/** The file that `action` downloads. */
export const saved = async (page, action = () => page.click('#save')) => {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), xml: (await buffer(await download.createReadStream())).toString() };
};

export const currentXml = (page) => page.evaluate(async () => (await window.modeler.saveXML()).xml);

/** One activity with the id `work`, in a file that declares both of Camunda's namespaces. */
export const vendorFile = (activity, roots = '') => `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:camunda="http://camunda.org/schema/1.0/bpmn"
    xmlns:zeebe="http://camunda.org/schema/zeebe/1.0" id="definitions" targetNamespace="urn:test">
  ${roots}<process id="process" isExecutable="true">${activity}</process>
  <bpmndi:BPMNDiagram id="diagram"><bpmndi:BPMNPlane id="plane" bpmnElement="process">
    <bpmndi:BPMNShape id="shape" bpmnElement="work"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
  </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>
</definitions>`;
