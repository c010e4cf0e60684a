// The `bw:` elements that hold a scenario, as plain data. `simulate` reads them.
import type { Calendar, Distribution, Scenario } from '../../simulate/types.js';
import { toIso } from './distributions.js';
import { entryOf } from './records.js';

export interface Extension {
  /** Its name in `moddle.json`. */
  type: string;
  attributes?: Record<string, string | number | undefined>;
  /** By the name of the property that holds them. */
  children?: Record<string, Extension | Extension[] | undefined>;
  body?: string;
}

/** Holds what belongs to no single element. */
export function scenarioElement(scenario: Scenario): Extension {
  const { runs, seed, replications, warmUp, now, timeZone, process, startEvent, maxSteps } = scenario;
  const { variables = {}, taskDuration, arrivals, resources = {} } = scenario;
  const start = now === undefined ? undefined : new Date(now).toISOString().replace('.000', '');
  return {
    type: 'Scenario',
    attributes: { runs, seed, replications, warmUp, now: start, timeZone, process, startEvent, maxSteps },
    children: {
      variables: Object.keys(variables).length > 0 ? { type: 'Variables', body: JSON.stringify(variables) } : undefined,
      taskDuration: distributionElement('TaskDuration', taskDuration),
      arrivals: arrivals && {
        type: 'Arrivals',
        children: { every: distributionElement('Every', arrivals.every), calendar: calendarElement(arrivals.calendar) },
      },
      resources: Object.entries(resources).map(([name, { count, costPerHour, calendar }]) => ({
        type: 'Resource',
        attributes: { name, count, costPerHour },
        children: { calendar: calendarElement(calendar) },
      })),
    },
  };
}

/** By id, for each element that has a setting. */
export function simulationElements(scenario: Scenario): Map<string, Extension> {
  const { weights, chances, priorities, durations } = scenario;
  const pools = poolsByElement(scenario);
  const ids = [weights, chances, priorities, durations].flatMap((record) => Object.keys(record ?? {}));
  const elementOf = (id: string): Extension => ({
    type: 'Simulation',
    attributes: {
      weight: entryOf(weights, id),
      chance: entryOf(chances, id),
      priority: entryOf(priorities, id),
      resource: pools.get(id),
    },
    children: { duration: distributionElement('Duration', entryOf(durations, id)) },
  });
  return new Map([...ids, ...pools.keys()].sort().map((id) => [id, elementOf(id)]));
}

/** The name of the pool that lists each element. */
export function poolsByElement({ resources = {} }: Scenario): Map<string, string> {
  return new Map(Object.entries(resources).flatMap(([name, { elements = [] }]) => elements.map((id) => [id, name])));
}

/** Equal for two scenarios that would be saved alike. */
export const fingerprintOf = (scenario: Scenario): string =>
  JSON.stringify([scenarioElement(scenario), ...simulationElements(scenario)]);

function distributionElement(type: string, distribution: Distribution | undefined): Extension | undefined {
  if (distribution === undefined) return undefined;
  const parts: Record<string, string | number> =
    typeof distribution === 'object' ? distribution : { value: distribution };
  const texts = Object.entries(parts).map(([name, part]) => [name, typeof part === 'number' ? toIso(part) : part]);
  return { type, attributes: Object.fromEntries(texts.sort()) as Record<string, string> };
}

function calendarElement(calendar: Calendar | undefined): Extension | undefined {
  if (!calendar) return undefined;
  const hours = Object.entries(calendar.hours).map(([days, times]) => ({ type: 'Hours', attributes: { days, times } }));
  const holidays = calendar.holidays?.join(' ') || undefined;
  return { type: 'Calendar', attributes: { timeZone: calendar.timeZone, holidays }, children: { hours } };
}
