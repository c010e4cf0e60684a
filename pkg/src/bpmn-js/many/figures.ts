// The figures of a result as one list, for comparing two results and for the export.
import { MINUTE } from '../../simulate/time/zone.js';
import type { Ending, Interval, Simulation } from '../../simulate/types.js';
import { formatCount, formatDuration, formatExactDuration, formatShare } from '../format.js';
import type { Model } from '../model.js';
import type { Figure, Unit } from './summary.js';

const KINDS: Record<Ending['kind'], string> = {
  completed: 'Completed',
  terminated: 'Terminated',
  failed: 'Failed',
  stuck: 'Stuck',
  waiting: 'Still waiting',
  cutOff: 'Cut off as endless',
};

export const kindOf = ({ kind }: Ending): string => KINDS[kind];

export function endingText(ending: Ending, model: Model): string {
  const where = ending.elements.map(({ id }) => model.name(id)).join(', ');
  return [kindOf(ending), ending.code && `with ${ending.code}`, where && `at ${where}`].filter(Boolean).join(' ');
}

/** Whether the task queues for a pool that gets more work than it can do. */
export const isOverloaded = ({ overloaded = [] }: Simulation, pools: string[]): boolean =>
  pools.some((pool) => overloaded.includes(pool));

type Add = (label: string, unit: Unit, value: number | undefined, interval?: Interval) => void;

export function figuresOf(result: Simulation, model: Model): Figure[] {
  const { runs, durations, interval, overloaded, endings, resources = {}, tasks = {}, visits } = result;
  const figures: Figure[] = [];
  /** Gives two ways to add a figure on one subject: `main` for those that a comparison shows, and `more` for others. */
  const about = (kind: Figure['kind'], id: string, subject: string): { main: Add; more: Add } => {
    function adder(isMain: boolean): Add {
      return (label, unit, value, range) => {
        const interval = value === undefined ? undefined : range;
        figures.push({ kind, id, subject, label, unit, value, interval, isMain });
      };
    }
    return { main: adder(true), more: adder(false) };
  };

  about('cases', 'runs', 'Runs').more('Counted', 'number', runs);
  if (durations || overloaded) {
    const { main, more } = about('cases', 'time', 'Time to the end');
    main('Mean', 'time', durations?.mean, interval);
    main('Median', 'time', durations?.p50);
    main('95% within', 'time', durations?.p95);
    more('Shortest', 'time', durations?.min);
    more('Longest', 'time', durations?.max);
  }
  for (const [name, pool] of Object.entries(resources)) {
    const { main, more } = about('pool', name, name);
    const grows = isOverloaded(result, [name]);
    main('Members', 'number', pool.count);
    main('Utilisation', 'share', pool.utilisation, pool.intervals?.utilisation);
    if (pool.load !== undefined) more('Load', 'share', pool.load);
    main('Mean queue', 'number', grows ? undefined : pool.meanQueue, pool.intervals?.meanQueue);
    more('Longest queue', 'number', grows ? undefined : pool.maxQueue);
    (pool.staffCost > 0 ? main : more)('Cost of work', 'money', pool.cost, pool.intervals?.cost);
    (pool.staffCost > 0 ? main : more)('Cost of staff', 'money', pool.staffCost);
  }
  for (const [id, task] of Object.entries(tasks)) {
    const { main, more } = about('task', id, model.name(id));
    const waiting = isOverloaded(result, task.resources) ? undefined : task.waiting;
    (task.resources.length > 0 ? main : more)('Mean wait', 'time', waiting?.mean, task.interval);
    more('90% wait within', 'time', waiting?.p90);
    more('Mean work', 'time', task.working.mean);
    more('Mean rest outside the hours', 'time', task.resting.mean);
    more('Interrupted', 'number', task.interrupted);
  }
  for (const ending of endings) {
    const text = endingText(ending, model);
    about('ending', text, text).main('Share', 'share', ending.share);
  }
  for (const [id, count] of Object.entries(visits))
    about('element', id, model.name(id)).more('Visits', 'number', count);
  return figures;
}

export function formatFigure(value: number, unit: Unit): string {
  // Beside so many minutes, the seconds are only noise.
  if (unit === 'time') return formatDuration(value < 10 * MINUTE ? value : Math.round(value / MINUTE) * MINUTE);
  if (unit === 'share') return formatShare(value);
  const isSmall = value < (unit === 'money' ? 100 : 1);
  return value.toLocaleString('en', { maximumFractionDigits: isSmall ? 2 : unit === 'money' ? 0 : 1 });
}

/** For a title: the value before rounding, and its interval. */
export function exactFigure(value: number, unit: Unit, interval?: Interval): string {
  const exact =
    unit === 'time' ? formatExactDuration(value) : unit === 'share' ? formatShare(value) : formatCount(value);
  return interval ? `${exact}. 95% interval: ${formatInterval(interval, unit)}` : exact;
}

export const formatInterval = ([low, high]: Interval, unit: Unit): string =>
  `${formatFigure(Math.max(0, low), unit)} to ${formatFigure(high, unit)}`;
