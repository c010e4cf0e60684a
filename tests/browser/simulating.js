// Drives the simulation as a user does, and draws small diagrams for it.
import { element, openModel, openSite } from './support.js';

export const control = (page, name) => page.getByRole('button', { name, exact: true });
/** The button on the diagram, where the panel has one of the same name. */
export const mark = (page, name) => control(page.locator('.djs-overlay-container'), name);
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const marked = (page, id, marker) => element(page, id).and(page.locator(`.bw-${marker}`));
export const log = (page) => page.locator('.bw-log .bw-pointer').allTextContents();
export const tokens = (page) =>
  page.locator('.bw-count').evaluateAll((nodes) => nodes.map((node) => node.ariaLabel).sort());
export const chips = async (page) => (await page.locator('.bw-chip').allTextContents()).sort();

/** Waits until the toolbar's status begins with the text. */
export const status = (page, text) =>
  page.waitForFunction((start) => document.querySelector('.bw-status')?.textContent.startsWith(start), text);

/** Clicks a shape's middle, or a flow near its end, clear of the buttons on either. */
export async function click(page, id) {
  const { x, y } = await element(page, id).evaluate((node) => {
    const hit = node.querySelector('.djs-hit');
    const isFlow = node.matches('.djs-connection');
    const { x, y, width, height } = hit.getBBox();
    const point = isFlow ? hit.getPointAtLength(hit.getTotalLength() - 10) : { x: x + width / 2, y: y + height / 2 };
    return new DOMPoint(point.x, point.y).matrixTransform(hit.getScreenCTM()).toJSON();
  });
  await page.mouse.click(x, y);
}

export async function switchOn(page) {
  await control(page, 'Simulate').click();
  await status(page, 'Click a start event');
  await field(page, 'Speed').selectOption('16');
}

/** Simulates an example of the gallery, given its id, or a document. */
export async function simulate(t, source) {
  const isXml = source.startsWith('<');
  const site = await openSite(t, { hash: isXml ? '' : `#${source}` });
  if (isXml) await openModel(site.page, source);
  await switchOn(site.page);
  return site;
}

export async function setVariable(page, name, text) {
  await field(page, `Value of ${name}`).fill(text);
  await page.keyboard.press('Enter');
}

export async function addVariable(page, name, text) {
  await field(page, 'New variable').fill(name);
  await field(page, 'New value').fill(text);
  await page.keyboard.press('Enter');
}

export const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

/**
 * Lays out a process. A node is `[tag, id, column, row, { name, body, inside }]`, where `inside` is the nodes and flows
 * of a collapsed sub-process. A flow is `[from, to, condition]`, with the id `from-to`.
 */
export function diagram(nodes, flows) {
  const planes = [];
  const scope = (owner, nodes, flows) => {
    const boxes = new Map();
    const drawn = [];
    const elements = nodes.map(([tag, id, column, row, { name = id, body = '', inside } = {}]) => {
      const [width, height] = /Event$/.test(tag) ? [36, 36] : /Gateway$/.test(tag) ? [50, 50] : [100, 80];
      const [x, y] = [200 + column * 180, 200 + row * 140];
      boxes.set(id, { x, y, width });
      const bounds = `<dc:Bounds x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}"/>`;
      drawn.push(`<di:BPMNShape id="${id}_di" bpmnElement="${id}">${bounds}</di:BPMNShape>`);
      return `<${tag} id="${id}" name="${escape(name)}">${body}${inside ? scope(id, ...inside) : ''}</${tag}>`;
    });
    for (const [from, to, condition] of flows) {
      const [id, a, b] = [`${from}-${to}`, boxes.get(from), boxes.get(to)];
      const points = `<dd:waypoint x="${a.x + a.width / 2}" y="${a.y}"/><dd:waypoint x="${b.x - b.width / 2}" y="${b.y}"/>`;
      drawn.push(`<di:BPMNEdge id="${id}_di" bpmnElement="${id}">${points}</di:BPMNEdge>`);
      const body = condition
        ? `<conditionExpression xsi:type="tFormalExpression">${escape(condition)}</conditionExpression>`
        : '';
      elements.push(`<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}">${body}</sequenceFlow>`);
    }
    const plane = `<di:BPMNPlane id="${owner}_sheet" bpmnElement="${owner}">${drawn.join('')}</di:BPMNPlane>`;
    planes.unshift(`<di:BPMNDiagram id="${owner}_diagram">${plane}</di:BPMNDiagram>`);
    return elements.join('');
  };
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" id="document" targetNamespace="urn:test"
    xmlns:di="http://www.omg.org/spec/BPMN/20100524/DI" xmlns:dc="http://www.omg.org/spec/DD/20100524/DC"
    xmlns:dd="http://www.omg.org/spec/DD/20100524/DI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <process id="process">${scope('process', nodes, flows)}</process>${planes.join('')}</definitions>`;
}

/** `start`, `work`, then a split to the ends `left` and `right`. */
export const split = (gateway, left, right) =>
  diagram(
    [
      ['startEvent', 'start', 0, 1],
      ['serviceTask', 'work', 1, 1],
      [gateway, 'split', 2, 1],
      ['endEvent', 'left', 3, 0],
      ['endEvent', 'right', 3, 2],
    ],
    [
      ['start', 'work'],
      ['work', 'split'],
      ['split', 'left', left],
      ['split', 'right', right],
    ],
  );

export const endless = diagram(
  [
    ['startEvent', 'start', 0, 0],
    ['task', 'ping', 1, 0],
    ['task', 'pong', 2, 1],
  ],
  [
    ['start', 'ping'],
    ['ping', 'pong'],
    ['pong', 'ping'],
  ],
);
