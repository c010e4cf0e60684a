// The documents of a simulation, as one graph of elements.
import { documentSource } from '../arguments.js';
import { EngineError, invalid } from '../errors.js';
import type { DeployOptions, Deployment, Diagnostic, Engine, ModelElement, SimulationSetting } from '../public.js';

type Document = string | Uint8Array;

/** A flow node or sequence flow, with its neighbours. */
export interface FlowElement extends ModelElement {
  /** Its name in settings and results: its id, or `processId/id` if an earlier document has that id too. */
  key: string;
  processId: string;
  /** The index of its document. */
  document: number;
  parent?: FlowElement;
  host?: FlowElement;
  source?: FlowElement;
  target?: FlowElement;
  outgoing: FlowElement[];
  hasIncoming: boolean;
  /** It is a sub-process with elements, or a call of a process that is there. */
  hasBody: boolean;
  awaitsSignal: boolean;
  /** The names of its lanes, from the inside out. */
  lanes: string[];
}

export interface Process {
  id: string;
  document: number;
  startEvents: { element: FlowElement; trigger: string }[];
  isEmpty: boolean;
  /** A call activity names it. */
  isCalled: boolean;
  /** All elements of its document, by id. */
  scope: Map<string, FlowElement>;
}

export interface Model {
  /** By key. */
  elements: Map<string, FlowElement>;
  processes: Map<string, Process>;
  /** For each document, its settings and its elements by id. */
  documents: { settings: SimulationSetting[]; scope: Map<string, FlowElement> }[];
  /** The index of the first document that has a process. */
  main: number;
  warnings: Diagnostic[];
}

export const isTask = ({ type }: ModelElement): boolean => /task$/i.test(type);
export const isActivity = ({ type }: ModelElement): boolean => !/(Event|Gateway|Flow)$/.test(type);
/** Whether a token stays at the element until its trigger comes. */
export const isCatch = ({ type }: ModelElement): boolean => type === 'intermediateCatchEvent' || type === 'receiveTask';
/** Whether it is a boundary event or starts an event sub-process, and so may come while the tokens are elsewhere. */
export const isSideEvent = ({ type, parentId }: ModelElement): boolean =>
  type === 'boundaryEvent' || (type === 'startEvent' && parentId !== undefined);
export const isAwaited = (element: ModelElement): boolean =>
  isCatch(element) || isSideEvent(element) || element.hostId !== undefined;
/** Whether it is an activity whose work is not drawn in any more detail. */
export const isWork = (element: FlowElement): boolean =>
  isActivity(element) && !isCatch(element) && !element.hasBody && !element.triggeredByEvent;

/** After an end event in an ordinary sub-process, the process goes on. */
export const endsProcess = (element: FlowElement): boolean => element.type === 'endEvent' && isAtTop(element);
const isAtTop = ({ parent }: FlowElement): boolean => !parent || (parent.triggeredByEvent === true && isAtTop(parent));

/** Modelers break long names over several lines. */
export const tidy = (name: string): string => name.replace(/\s+/g, ' ').trim();

export function documentsOf(source: unknown): Document[] {
  if (!Array.isArray(source)) return [documentSource(source, 'source')];
  if (source.length === 0) throw invalid('source must list at least one document', 'source');
  return Array.from(source, (document, index) => documentSource(document, `source[${index}]`));
}

/** The first document is deployed last, so that it wins where two have a process with the same id. */
export const inOrderOfDeploys = <T>(documents: Iterable<T>): T[] => [...documents].reverse();

export async function deployAll(
  engine: Engine,
  documents: Document[],
  inclusiveJoin: DeployOptions['inclusiveJoin'],
): Promise<Deployment[]> {
  const deployments: Deployment[] = [];
  for (const [index, document] of inOrderOfDeploys(documents.entries())) {
    try {
      deployments.unshift(await engine.deploy(document, { simulate: true, inclusiveJoin }));
    } catch (cause) {
      if (index === 0 || !(cause instanceof EngineError) || cause.diagnostics.length === 0) throw cause;
      const diagnostics = cause.diagnostics.map((found) => inDocument(found, index));
      throw new EngineError(cause.code, `source[${index}]: ${cause.message}`, { diagnostics, cause });
    }
  }
  return deployments;
}

/** A position means nothing without its document. */
export function inDocument<T extends Pick<Diagnostic, 'details'>>(found: T, source: number): T {
  return source === 0 ? found : { ...found, details: { ...found.details, source } };
}

/** `engine` is where the documents were deployed. */
export function modelOf(deployments: Deployment[], engine: Engine): Model {
  const main = deployments.findIndex(({ processes }) => processes.length > 0);
  const model: Model = { elements: new Map(), processes: new Map(), documents: [], main, warnings: [] };
  for (const deployment of deployments) addDocument(model, deployment);

  for (const { id, scope } of model.processes.values()) {
    for (const { kind, name = '', elementId } of engine.references(id)) {
      const element = scope.get(elementId);
      if (element && kind === 'process' && model.processes.has(name)) element.calls = name;
      if (element && kind === 'signal') element.awaitsSignal = true;
    }
  }
  for (const element of model.elements.values()) {
    const called = model.processes.get(element.calls ?? '');
    if (called) called.isCalled = element.hasBody = true;
  }
  return model;
}

function addDocument(model: Model, { processes, warnings, annotations }: Deployment): void {
  const document = model.documents.length;
  const scope = new Map<string, FlowElement>();
  model.documents.push({ settings: annotations?.simulationSettings ?? [], scope });
  for (const warning of warnings) model.warnings.push(inDocument(warning, document));

  for (const { id: processId, elements = [], startEvents } of processes) {
    if (model.processes.has(processId)) {
      const message = `an earlier document has the process '${processId}' too, and only that one is used`;
      model.warnings.push(inDocument<Diagnostic>({ code: 'DUPLICATE_ID', message, elementId: processId }, document));
      continue;
    }
    for (const element of elements) {
      const key = model.elements.has(element.id) ? `${processId}/${element.id}` : element.id;
      const links = { outgoing: [], hasIncoming: false, hasBody: false, awaitsSignal: false, lanes: [] };
      scope.set(element.id, { ...element, key, processId, document, ...links });
    }
    model.processes.set(processId, {
      id: processId,
      document,
      startEvents: startEvents.map(({ id, trigger }) => ({ element: scope.get(id)!, trigger })),
      isEmpty: elements.length === 0,
      isCalled: false,
      scope,
    });
  }

  for (const { name, elementIds } of annotations?.lanes ?? []) {
    for (const id of elementIds) scope.get(id)?.lanes.unshift(tidy(name));
  }
  for (const element of scope.values()) {
    link(element, scope);
    model.elements.set(element.key, element);
  }
}

/** A sub-process comes before its elements, so it has all of its lanes by then. */
function link(element: FlowElement, scope: Map<string, FlowElement>): void {
  element.parent = scope.get(element.parentId ?? '');
  element.host = scope.get(element.hostId ?? '');
  element.source = scope.get(element.sourceId ?? '');
  element.target = scope.get(element.targetId ?? '');
  element.source?.outgoing.push(element);
  if (element.target) element.target.hasIncoming = true;
  if (element.parent) {
    element.parent.hasBody = true;
    element.lanes = [...new Set([...element.lanes, ...element.parent.lanes])];
  }
}
