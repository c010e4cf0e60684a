// The models. Every contender gets the same XML.
import type { Variables } from 'bpmn-wasm';

export const PROCESS = 'bench';
export const MESSAGE = 'paid';
export const FEEL_CONDITION = 'amount > 100 and customer.tier = "gold"';

export interface Model {
  xml: string;
  variables?: Variables;
  /** The ids of the flow nodes that one instance completes, in any order. */
  completes: string[];
  /** For a contender that evaluates no conditions: the flows that the gateway `split` takes on each visit. */
  choices?: string[][];
}

/** What every service task does. */
export const work = (): Promise<void> => Promise.resolve();

const names = (prefix: string, count: number): string[] => Array.from({ length: count }, (_, at) => `${prefix}${at}`);
const tasks = (ids: string[]): string[] => ids.map((id) => `<task id="${id}"/>`);
const chain = (...ids: string[]): string[] => ids.slice(1).map((to, at) => flow(ids[at]!, to));

function flow(from: string, to: string, condition?: string): string {
  const language = condition?.startsWith('=') ? '' : ' language="javascript"';
  const body = condition
    ? `<conditionExpression xsi:type="tFormalExpression"${language}><![CDATA[${condition}]]></conditionExpression>`
    : '';
  return `<sequenceFlow id="${from}_${to}" sourceRef="${from}" targetRef="${to}">${body}</sequenceFlow>`;
}

function service(id: string, body = ''): string {
  return `<serviceTask id="${id}" implementation="\${environment.services.work}">${body}</serviceTask>`;
}

function model(elements: string[], completes: string[]): Model {
  const xml = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
      xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" id="definitions" targetNamespace="urn:bench">
    <message id="${MESSAGE}" name="${MESSAGE}"/>
    <process id="${PROCESS}" isExecutable="true">
      <startEvent id="start"/><endEvent id="end"/>${elements.join('\n')}
    </process>
  </definitions>`;
  return { xml, completes: ['start', ...completes, 'end'] };
}

export function rows(length: number): { id: number; sku: string; quantity: number }[] {
  return Array.from({ length }, (_, id) => ({ id, sku: `a${id}`, quantity: 1 }));
}

/** The variables of a usual instance: about 250 bytes of JSON. */
export const ORDER = {
  orderId: 'A-12345',
  amount: 250,
  customer: { name: 'Ada Lovelace', tier: 'gold', email: 'ada@example.com' },
  items: rows(3),
};

/** A script that runs so many times in turn. */
export function rowByRow(count: number, script: string): Model {
  const loop = `<multiInstanceLoopCharacteristics isSequential="true">
    <loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
  const task = `<scriptTask id="visit">${loop}<script>${script}</script></scriptTask>`;
  return model([task, ...chain('start', 'visit', 'end')], ['visit']);
}

export function line(length: number): Model {
  const ids = names('task', length);
  return model([...tasks(ids), ...chain('start', ...ids, 'end')], ids);
}

export function services(length: number): Model {
  const ids = names('task', length);
  return model([...ids.map((id) => service(id)), ...chain('start', ...ids, 'end')], ids);
}

function branches(gateway: string, ids: string[], condition?: (at: number) => string): string[] {
  return [
    `<${gateway} id="split"/><${gateway} id="join"/>`,
    ...tasks(ids),
    flow('start', 'split'),
    ...ids.flatMap((id, at) => [flow('split', id, condition?.(at)), flow(id, 'join')]),
    flow('join', 'end'),
  ];
}

export function parallel(width: number): Model {
  const ids = names('task', width);
  return model(branches('parallelGateway', ids), ['split', ...ids, 'join']);
}

/** Half of the conditions hold. */
export function inclusive(width: number): Model {
  const ids = names('task', width);
  const taken = ids.slice(0, width / 2);
  const elements = branches('inclusiveGateway', ids, (at) => `amount > ${at}`);
  return {
    ...model(elements, ['split', ...taken, 'join']),
    variables: { amount: taken.length },
    choices: [taken.map((id) => `split_${id}`)],
  };
}

/** `count` is how the script and the condition spell their variable. */
export function loop(rounds: number, count = 'count'): Model {
  const elements = [
    `<scriptTask id="add" scriptFormat="javascript"><script>count = ${count} + 1</script></scriptTask>`,
    '<exclusiveGateway id="split" default="split_end"/>',
    ...chain('start', 'add', 'split', 'end'),
    flow('split', 'add', `${count} < ${rounds}`),
  ];
  return {
    ...model(elements, Array.from({ length: rounds }, () => ['add', 'split']).flat()),
    variables: { count: 0 },
    choices: Array.from({ length: rounds }, (_, at) => [at + 1 < rounds ? 'split_add' : 'split_end']),
  };
}

/** Every iteration is open before the first ends. */
export function multiInstance(size: number): Model {
  const cardinality = `<loopCardinality>${size}</loopCardinality>`;
  const task = service('task', `<multiInstanceLoopCharacteristics>${cardinality}</multiInstanceLoopCharacteristics>`);
  return model([task, ...chain('start', 'task', 'end')], new Array<string>(size).fill('task'));
}

/** A line of gateways, which an instance leaves early unless the condition holds at each. */
export function gateways(length: number, condition: string): Model {
  const ids = names('gateway', length);
  const elements = ids.flatMap((id, at) => [
    `<exclusiveGateway id="${id}" default="${id}_refused"/>`,
    flow(id, ids[at + 1] ?? 'end', condition),
    flow(id, 'refused'),
  ]);
  return {
    ...model(['<endEvent id="refused"/>', flow('start', 'gateway0'), ...elements], ids),
    variables: { amount: 250, customer: { tier: 'gold' } },
  };
}

export function parked(): Model {
  const definition = `<messageEventDefinition messageRef="${MESSAGE}"/>`;
  const wait = `<intermediateCatchEvent id="wait">${definition}</intermediateCatchEvent>`;
  return model([wait, ...chain('start', 'wait', 'end')], ['wait']);
}

/** Each iteration is a called instance that waits, and holds all the variables. */
export function calls(size: number): Model {
  const each = `<multiInstanceLoopCharacteristics><loopCardinality>${size}</loopCardinality></multiInstanceLoopCharacteristics>`;
  const { xml } = model(
    [`<callActivity id="call" calledElement="called">${each}</callActivity>`, ...chain('start', 'call', 'end')],
    [],
  );
  return { xml: xml.replace('</process>', '$&<process id="called"><userTask id="wait"/></process>'), completes: [] };
}

/** A job for each of the `items`, whose results are gathered. If it is `compensable`, each is undone at the end. */
export function gathering(kind: 'parallel' | 'sequential' | 'compensable'): Model {
  const each = `<multiInstanceLoopCharacteristics isSequential="${kind !== 'parallel'}">
    <loopDataInputRef>items</loopDataInputRef><loopDataOutputRef>results</loopDataOutputRef>
    <inputDataItem name="item"/><outputDataItem name="result"/></multiInstanceLoopCharacteristics>`;
  if (kind !== 'compensable') return model([service('task', each), ...chain('start', 'task', 'end')], []);
  const undoing = `<boundaryEvent id="undone" attachedToRef="task"><compensateEventDefinition/></boundaryEvent>
    <task id="undo" isForCompensation="true"/><association sourceRef="undone" targetRef="undo"/>
    <intermediateThrowEvent id="regret"><compensateEventDefinition/></intermediateThrowEvent>`;
  return model([service('task', each), undoing, ...chain('start', 'task', 'regret', 'end')], []);
}

/** Inclusive splits and joins, each pair within a branch of the last. */
export function nestedInclusive(depth: number): Model {
  const elements = ['<task id="innermost"/>', flow('start', 'split0'), flow('join0', 'end')];
  const completes = ['innermost'];
  for (let level = 0; level < depth; level++) {
    const [split, task, join] = [`split${level}`, `task${level}`, `join${level}`];
    const isLast = level === depth - 1;
    elements.push(`<inclusiveGateway id="${split}"/><task id="${task}"/><inclusiveGateway id="${join}"/>`);
    elements.push(...chain(split, task, join), flow(split, isLast ? 'innermost' : `split${level + 1}`));
    elements.push(flow(isLast ? 'innermost' : `join${level + 1}`, join));
    completes.push(split, task, join);
  }
  return model(elements, completes);
}
