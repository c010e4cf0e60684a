// Holds the options against the document, and works out what all runs share.
import { mismatch } from '../check.js';
import { DURATION } from '../clock.js';
import { EngineError, invalid } from '../errors.js';
import type { Deployment, Duration, Engine, ModelElement } from '../public.js';
import { probability, type Settings } from './options.js';
import type { DurationRange } from './types.js';

type Process = Deployment['processes'][number];

/** In milliseconds. */
export interface Span {
  min: number;
  max: number;
}

export interface Plan {
  elements: Map<string, ModelElement>;
  /** The processes that each run starts, with the start events to draw from. */
  starts: { processId: string; startEvents: string[] }[];
  weights: Map<string, number>;
  /** The weights of the arms, for each event-based gateway that has any. */
  arms: Map<string, Map<string, number>>;
  durations: Map<string, Span>;
  chances: Map<string, number>;
  /** The activities that must not pass at once. */
  pauses: string[];
}

const isTask = ({ type }: ModelElement): boolean => /task$/i.test(type);
const isActivity = ({ type }: ModelElement): boolean => !/(Event|Gateway|Flow)$/.test(type);
/** Whether a token stays at the element until its trigger comes. */
export const isCatch = ({ type }: ModelElement): boolean => type === 'intermediateCatchEvent' || type === 'receiveTask';
/** Whether it is a boundary event or starts an event sub-process, and so may come while the tokens are elsewhere. */
export const isSideEvent = ({ type, parentId }: ModelElement): boolean =>
  type === 'boundaryEvent' || (type === 'startEvent' && parentId !== undefined);
const isAwaited = (element: ModelElement): boolean =>
  isCatch(element) || isSideEvent(element) || element.hostId !== undefined;

/** `calendar` is an engine with a manual clock, which tells how long a duration is. */
export async function makePlan(processes: Process[], settings: Settings, calendar: Engine): Promise<Plan> {
  const all = processes.flatMap(({ elements = [] }) => elements);
  const elements = new Map(all.map((element) => [element.id, element]));
  const { weights = new Map<string, number>(), chances = new Map<string, number>(), taskDuration } = settings;

  function find(option: string, id: string, expected: string, fits: (element: ModelElement) => boolean): ModelElement {
    const element = elements.get(id);
    const name = `options.${option}.${id}`;
    if (!element) throw invalid(`options.${option}: the document has no element '${id}'`, name);
    if (!fits(element)) throw invalid(`options.${option}: '${id}' must be ${expected}, found ${element.type}`, name);
    return element;
  }

  const arms: Plan['arms'] = new Map();
  const startIds = new Set(processes.flatMap(({ startEvents }) => startEvents.map(({ id }) => id)));
  const targetIds = new Set(all.map(({ targetId }) => targetId));
  const isAdHoc = (id: string): boolean => elements.get(id)?.type === 'adHocSubProcess';
  for (const [id, weight] of weights) {
    const fits = ({ type, parentId = '' }: ModelElement): boolean =>
      type === 'sequenceFlow' || startIds.has(id) || isAdHoc(id) || (isAdHoc(parentId) && !targetIds.has(id));
    const expected =
      "a sequence flow or a process's start event, or an ad-hoc sub-process or an element that it starts";
    const weighted = find('weights', id, expected, fits);
    const source = elements.get(weighted.sourceId ?? '');
    if (source?.type === 'eventBasedGateway') arms.set(source.id, new Map());
    else if (source && source.type !== 'exclusiveGateway') probability(weight, `options.weights.${id}`);
  }
  for (const { id, sourceId = '', targetId = '' } of all) arms.get(sourceId)?.set(targetId, weights.get(id) ?? 1);
  for (const id of chances.keys()) find('chances', id, 'an event that is awaited', isAwaited);

  const durations = new Map<string, Span>();
  if (taskDuration !== undefined) {
    const span = await spanOf(taskDuration, 'options.taskDuration', calendar);
    const isWork = (element: ModelElement): boolean =>
      element.type === 'callActivity' ? element.calls === undefined : isTask(element) && !isCatch(element);
    for (const { id } of all.filter(isWork)) durations.set(id, span);
  }
  for (const [id, range] of settings.durations ?? []) {
    find('durations', id, 'an activity or an event that is awaited', (one) => isActivity(one) || isAwaited(one));
    durations.set(id, await spanOf(range, `options.durations.${id}`, calendar));
  }

  // A side event can come only while its scope lives, however short the tasks are.
  const holdsAll = [...chances.keys()].some((id) => isSideEvent(elements.get(id)!));
  const pauses = all.filter((one) => isActivity(one) && (holdsAll || durations.has(one.id))).map(({ id }) => id);
  return { elements, starts: startsOf(processes, elements, settings), weights, arms, durations, chances, pauses };
}

function startsOf(processes: Process[], elements: Plan['elements'], settings: Settings): Plan['starts'] {
  const { process, startEvent, weights } = settings;
  let chosen = processes.filter(({ id }) => process === undefined || id === process);
  if (process !== undefined && chosen.length === 0) {
    throw invalid(`options.process: the document has no process '${process}'`, 'options.process');
  }
  const idsOf = ({ startEvents }: Process): string[] => startEvents.map(({ id }) => id);
  const owner = chosen.find((one) => startEvent !== undefined && idsOf(one).includes(startEvent));
  if (startEvent !== undefined && !owner) {
    throw invalid(
      `options.startEvent: expected one of ${chosen.flatMap(idsOf).join(', ')}, found '${startEvent}'`,
      'options.startEvent',
    );
  }

  const outsideStarts = (one: Process): string[] => idsOf(one).filter((id) => !elements.get(id)?.hasSender);
  if (process === undefined) {
    const called = new Set([...elements.values()].map(({ calls }) => calls));
    const drawn = chosen.filter((one) => one.elements?.length);
    const isRoot = (one: Process): boolean =>
      one === owner || (!called.has(one.id) && (idsOf(one).length === 0 || outsideStarts(one).length > 0));
    chosen = drawn.some(isRoot) ? drawn.filter(isRoot) : drawn.slice(0, 1);
  }
  if (chosen.length === 0) throw invalid('the document has no process to run');

  return chosen.map((one) => {
    if (one === owner) return { processId: one.id, startEvents: [startEvent!] };
    const offered = outsideStarts(one).length > 0 ? outsideStarts(one) : idsOf(one);
    if (offered.length > 0 && offered.every((id) => weights?.get(id) === 0)) {
      throw invalid(`options.weights: every start event of '${one.id}' has the weight 0`, 'options.weights');
    }
    return { processId: one.id, startEvents: offered };
  });
}

async function spanOf(range: DurationRange, name: string, calendar: Engine): Promise<Span> {
  const bounds = typeof range === 'object' ? range : { min: range, max: range };
  const span = { min: await measure(bounds.min, name, calendar), max: await measure(bounds.max, name, calendar) };
  if (span.min > span.max) {
    const details = { option: `${name}.min`, mustNotExceed: `${name}.max` };
    throw new EngineError('INVALID_ARGUMENT', `${name}.min must not be above its max`, { details });
  }
  return span;
}

/** Each duration is measured from the same date, so that a month always has the same length. */
async function measure(duration: Duration, name: string, calendar: Engine): Promise<number> {
  const [before, start] = [calendar.snapshot(), calendar.now];
  await calendar.advance(duration).catch(() => {
    throw mismatch(name, DURATION, duration);
  });
  const length = calendar.now - start;
  await calendar.restore(before);
  return length;
}
