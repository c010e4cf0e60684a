// Builds small models, and engines that close with their test.
import { createEngine } from 'bpmn-wasm';

const escape = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export const service = (id) => `<serviceTask id="${id}"/>`;
export const user = (id) => `<userTask id="${id}"/>`;
export const task = (id) => `<task id="${id}"/>`;
export const script = (id, source) => `<scriptTask id="${id}"><script>${escape(source)}</script></scriptTask>`;
/** Waits for the message whose name is `id`. */
export const catchMessage = (id) =>
  `<intermediateCatchEvent id="${id}"><messageEventDefinition/></intermediateCatchEvent>`;

/** A Camunda 8 ad-hoc sub-process. `settings` are its extensions, without a prefix. */
export function adHoc(id, settings, ...elements) {
  const extensions = settings.replace(/<\w+/g, '$& xmlns="http://camunda.org/schema/zeebe/1.0"');
  return `<adHocSubProcess id="${id}"><extensionElements>${extensions}</extensionElements>${elements.join('')}</adHocSubProcess>`;
}

/** Its job has the type `agent`, and it collects each `result` in `results`. */
export const agent = (id, ...elements) =>
  adHoc(id, '<taskDefinition type="agent"/><adHoc outputCollection="results" outputElement="=result"/>', ...elements);

export function flow(from, to, condition) {
  const body = condition === undefined ? '' : `<conditionExpression>${escape(condition)}</conditionExpression>`;
  return `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}">${body}</sequenceFlow>`;
}

export function model(id, ...elements) {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:test">
    <process id="${id}" isExecutable="true">${elements.join('\n')}</process>
  </definitions>`;
}

const idOf = (node) => /id="([^"]+)"/.exec(node)[1];
const chain = (nodes) => [...nodes, ...nodes.slice(1).map((node, at) => flow(idOf(nodes[at]), idOf(node)))];

/** From `start` through the nodes to `end`. */
export const line = (id, ...nodes) =>
  model(id, ...chain(['<startEvent id="start"/>', ...nodes, '<endEvent id="end"/>']));

/** From `start` through the nodes, and round them for ever. */
export const circle = (id, ...nodes) =>
  model(id, ...chain(['<startEvent id="start"/>', ...nodes]), flow(idOf(nodes.at(-1)), idOf(nodes[0])));

/** From `start` to all the nodes at once. */
export const fork = (id, ...nodes) =>
  model(id, '<startEvent id="start"/>', ...nodes, ...nodes.map((node) => flow('start', idOf(node))));

export async function engineWith(t, documents, options) {
  const engine = await createEngine(options);
  t.after(() => engine.close());
  for (const document of [documents].flat()) await engine.deploy(document);
  return engine;
}

/** An array that collects the engine's events. */
export function record(engine, filter) {
  const events = [];
  engine.subscribe((event) => events.push(event), filter);
  return events;
}

/** A handler that returns only when the test says so. Each of its `calls` has `job`, `resolve` and `reject`. */
export function slowHandler() {
  const calls = [];
  const handler = (job) => new Promise((resolve, reject) => calls.push({ job, resolve, reject }));
  return { handler, calls };
}

/** A store in memory. `before` sees each write's changes and number, and may throw or delay it. */
export function memoryStore(records = new Map(), before = () => {}) {
  const writes = [];
  const write = async (changes) => {
    await before(changes, writes.push(changes));
    for (const [key, value] of changes) {
      if (value === null) records.delete(key);
      else records.set(key, value);
    }
  };
  return { records, writes, load: () => records, write };
}

export const timerCount = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length;
