// Works out which processes a run starts, and at which events.
import { invalid } from '../errors.js';
import type { FlowElement, Model, Process } from './model.js';
import type { Settings } from './settings/settings.js';

export interface Start {
  process: Process;
  /** Those to draw from. */
  startEvents: FlowElement[];
}

const eventsOf = ({ startEvents }: Process): FlowElement[] => startEvents.map(({ element }) => element);
const outsideStarts = (process: Process): FlowElement[] => eventsOf(process).filter(({ hasSender }) => !hasSender);

export function startsOf(model: Model, { process, startEvent, weights }: Settings): Start[] {
  const isMeant = ({ id, document }: Process): boolean =>
    process === undefined ? document === model.main : id === process;
  let chosen = [...model.processes.values()].filter(isMeant);
  if (process !== undefined && chosen.length === 0) {
    throw invalid(`options.process: the document has no process '${process}'`, 'options.process');
  }
  const named = (one: Process): FlowElement[] => eventsOf(one).filter(({ id }) => id === startEvent);
  const owner = chosen.find((one) => named(one).length > 0);
  if (startEvent !== undefined && !owner) {
    const ids = chosen.flatMap(eventsOf).map(({ id }) => id);
    throw invalid(`options.startEvent: expected one of ${ids.join(', ')}, found '${startEvent}'`, 'options.startEvent');
  }

  if (process === undefined) {
    const drawn = chosen.filter(({ isEmpty }) => !isEmpty);
    const isRoot = (one: Process): boolean =>
      one === owner || (!one.isCalled && (one.startEvents.length === 0 || outsideStarts(one).length > 0));
    chosen = drawn.some(isRoot) ? drawn.filter(isRoot) : drawn.slice(0, 1);
  }
  if (chosen.length === 0) throw invalid('the document has no process to run');

  return chosen.map((one) => {
    if (one === owner) return { process: one, startEvents: named(one).slice(0, 1) };
    const offered = outsideStarts(one).length > 0 ? outsideStarts(one) : eventsOf(one);
    if (offered.length > 0 && offered.every(({ key }) => weights.get(key) === 0)) {
      const message = `options.weights: every start event of '${one.id}' has the weight 0`;
      throw invalid(message, 'options.weights');
    }
    return { process: one, startEvents: offered };
  });
}
