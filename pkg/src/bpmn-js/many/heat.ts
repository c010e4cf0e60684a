// The heat map of a result, and the marks on the elements at which runs did not get on.
import type { Simulation } from '../../simulate/types.js';
import type { Mark } from '../canvas/decorations.js';
import { chip } from '../canvas/marks.js';
import type { Context } from '../context.js';
import { formatCount, formatExactDuration, formatShare } from '../format.js';
import { formatFigure, isOverloaded, kindOf } from './figures.js';

export const HEATS = {
  waiting: { label: 'Waiting time', hint: 'The heat map shows how long each task waits for its pool, on average.' },
  visits: { label: 'Visits', hint: 'The heat map shows how often each element was reached, over all runs.' },
};
export type Heat = keyof typeof HEATS;

const LEVELS = 5;

const levelOf = (value: number, most: number): string => `bw-heat-${Math.ceil((value / most) * LEVELS)}`;

export function heatMarks(result: Simulation, heat: Heat, context: Context): Mark[] {
  const troubles = troublesOf(result, context);
  const marks = heat === 'visits' ? visitMarks(result, context) : waitingMarks(result, context);
  // A join that never fires has no visits, but it is not an element that runs did not come to.
  const isKept = ({ elementId }: Mark): boolean => !troubles.has(elementId) || result.visits[elementId] !== 0;
  return [
    ...marks.filter((mark) => isKept(mark) && !('marker' in mark && troubles.has(mark.elementId))),
    ...[...troubles].flatMap(([elementId, counts]): Mark[] => {
      const texts = [...counts].map(([kind, count]) => `${kind} in ${formatShare(count / result.runs)}`);
      const title = [...counts].map(([kind, count]) => `${kind} in ${formatCount(count)} runs`).join('. ');
      return [{ elementId, marker: 'bw-stuck' }, chip(elementId, 'below', 'bw-bad', texts.join(', '), title)];
    }),
  ];
}

/** By element and by the kind of ending, how many runs got no further there. */
function troublesOf({ endings }: Simulation, { session }: Context): Map<string, Map<string, number>> {
  const troubles = new Map<string, Map<string, number>>();
  for (const ending of endings.filter(({ kind }) => kind !== 'completed' && kind !== 'terminated')) {
    for (const id of new Set(ending.elements.map((element) => session.diagram.shown(element.id) ?? element.id))) {
      const counts = troubles.get(id) ?? new Map<string, number>();
      counts.set(kindOf(ending), (counts.get(kindOf(ending)) ?? 0) + ending.count);
      troubles.set(id, counts);
    }
  }
  return troubles;
}

function visitMarks({ visits, runs }: Simulation, { session: { model } }: Context): Mark[] {
  const most = Object.values(visits).reduce((a, b) => Math.max(a, b), 1);
  return Object.entries(visits).flatMap(([elementId, count]): Mark[] => {
    const marker = { elementId, marker: levelOf(count, most) };
    if (!model.is(elementId, 'FlowNode')) return [marker];
    const title = `${model.name(elementId)}: ${formatCount(count)} visits in ${formatCount(runs)} runs`;
    return [marker, chip(elementId, 'above', 'bw-visits', formatCount(count), title)];
  });
}

function waitingMarks(result: Simulation, { session: { model, diagram } }: Context): Mark[] {
  const tasks = Object.entries(result.tasks ?? {})
    .filter(([, { resources }]) => resources.length > 0)
    .map(([id, { waiting, resources }]) => ({ id, mean: isOverloaded(result, resources) ? Infinity : waiting.mean }))
    .sort((a, b) => a.mean - b.mean);
  const most = tasks.reduce((top, { mean }) => (mean === Infinity ? top : Math.max(top, mean)), 1);
  // A collapsed sub-process shows the longest wait within it.
  const byShape = new Map(tasks.map((task) => [diagram.shown(task.id) ?? task.id, task]));
  return [...byShape].flatMap(([elementId, { id, mean }]): Mark[] => {
    if (mean === Infinity) {
      const title = `${model.name(id)}: its pool gets more work than it can do`;
      return [
        { elementId, marker: levelOf(most, most) },
        chip(elementId, 'above', 'bw-bad', 'Queue only grows', title),
      ];
    }
    const title = `${model.name(id)}: waits ${formatExactDuration(mean)} on average`;
    const label = chip(elementId, 'above', 'bw-visits', mean > 0 ? formatFigure(mean, 'time') : 'No wait', title);
    return mean > 0 ? [{ elementId, marker: levelOf(mean, most) }, label] : [label];
  });
}
