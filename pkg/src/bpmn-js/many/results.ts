// The result of many runs: how long they took, where they waited, and how they ended.
import type { Ending, PoolFigures, Simulation, Timeline } from '../../simulate/types.js';
import type { Context } from '../context.js';
import { html, type Child } from '../dom.js';
import { formatCount, formatDuration, formatShare } from '../format.js';
import { pointer, section } from '../panel/section.js';
import type { Outcome } from './batch.js';
import { bar, histogramChart, queueCharts } from './charts.js';
import { endingText, formatInterval, isOverloaded } from './figures.js';
import { aboutElement, sentenceOf } from './form.js';
import { figure, table, tableRow, terms } from './tables.js';

const note = (...content: Child[]): HTMLElement => html('p', { class: 'bw-note' }, ...content);

export function resultNodes({ result, scenario }: Outcome, context: Context, kept?: Timeline): HTMLElement[] {
  const { resources = {}, tasks = {}, timeline } = result;
  const hasPools = Object.keys(resources).length > 0;
  const sections = [
    timeSection(result),
    hasPools && poolSection(result),
    Object.keys(tasks).length > 0 && taskSection(result, context),
    timeline &&
      hasPools &&
      section(
        'Queues over time',
        'bw-queues',
        ...queueCharts(timeline, scenario.timeZone, kept),
        note(`Tasks that wait, as the mean of each ${formatDuration(timeline.step)}.`, kept && ' Grey is A.'),
      ),
  ];
  const endings = endingSection(result, context);
  return (hasPools ? [...sections, endings] : [endings, ...sections]).filter((one) => one instanceof HTMLElement);
}

/** What a reader should know before the figures. */
export function noteList({ notes = [] }: Simulation, context: Context): HTMLElement {
  const items = notes.map(({ message, elementId }) => {
    const text = sentenceOf(message);
    return html('li', { class: 'bw-caveat' }, aboutElement(context, elementId, text));
  });
  return html('ul', { class: 'bw-messages bw-general', 'aria-label': 'Notes' }, ...items);
}

function timeSection({ durations, interval, overloaded }: Simulation): HTMLElement | undefined {
  const wrap = (...content: Child[]): HTMLElement => section('Time to the end', 'bw-times', ...content);
  if (overloaded) {
    const text = `There is no steady time: the queue of ${overloaded.join(' and ')} only grows.`;
    return wrap(html('p', { class: 'bw-bad' }, text));
  }
  if (!durations) return undefined;
  if (durations.max === 0) return wrap(note('No time passed. Give the tasks durations under “Settings”.'));
  return wrap(
    terms([
      ['Mean', figure(durations.mean, 'time', interval)],
      ['Median', figure(durations.p50, 'time')],
      ['95% within', figure(durations.p95, 'time')],
    ]),
    interval && note(`The mean is ${formatInterval(interval, 'time')}, with 95% confidence.`),
    ...histogramChart(durations),
  );
}

function poolSection(result: Simulation): HTMLElement {
  const pools = Object.entries(result.resources ?? {}).sort(([, a], [, b]) => busynessOf(b) - busynessOf(a));
  const hasCost = pools.some(([, { staffCost }]) => staffCost > 0);
  const items = pools.map(([name, { count, utilisation, load, meanQueue, maxQueue, cost, staffCost, intervals }]) => {
    const grows = isOverloaded(result, [name]);
    const details: [string, Child][] = [
      ['Mean queue', figure(grows ? undefined : meanQueue, 'number', intervals?.meanQueue)],
      grows && load !== undefined ? ['Load', figure(load, 'share')] : ['Longest', figure(maxQueue, 'number')],
    ];
    if (hasCost)
      details.push(['Work cost', figure(cost, 'money', intervals?.cost)], ['Staff cost', figure(staffCost, 'money')]);
    return html(
      'li',
      { class: grows ? 'bw-unfinished' : undefined },
      html('span', {}, `${name} × ${formatCount(count)}`),
      html('b', {}, figure(utilisation, 'share', intervals?.utilisation)),
      bar(utilisation),
      terms(details),
    );
  });
  return section(
    'Utilisation',
    'bw-pools',
    html('ul', { class: 'bw-bars', 'aria-label': 'Pools' }, ...items),
    hasCost && note('Work costs the busy hours, and staff all working hours, for the cases of one replication.'),
  );
}

const busynessOf = ({ load, utilisation }: PoolFigures): number => load ?? utilisation;

function taskSection(result: Simulation, context: Context): HTMLElement {
  const tasks = Object.entries(result.tasks ?? {}).sort(([, a], [, b]) => b.waiting.mean - a.waiting.mean);
  const rests = tasks.some(([, { resting }]) => resting.mean > 0);
  const rows = tasks.map(([id, { waiting, working, resting, resources, interval }]) =>
    tableRow(
      pointer(context, id, context.session.model.name(id)),
      figure(isOverloaded(result, resources) ? undefined : waiting.mean, 'time', interval),
      figure(working.mean, 'time'),
      ...(rests ? [figure(resting.mean, 'time')] : []),
    ),
  );
  return section(
    'Mean time in each task',
    'bw-tasks',
    table('Tasks', ['Task', 'Waits', 'Works', ...(rests ? ['Rests'] : [])], rows),
    rests && note('Waiting includes nights and days off. Begun work rests outside the hours.'),
  );
}

function endingSection({ runs, aborted, endings }: Simulation, context: Context): HTMLElement {
  const title = `Endings of ${formatCount(runs)} ${runs === 1 ? 'run' : 'runs'}${aborted ? ', stopped early' : ''}`;
  const row = (ending: Ending): HTMLElement => {
    const { kind, elements, share, count } = ending;
    return html(
      'li',
      { class: kind === 'completed' || kind === 'terminated' ? undefined : 'bw-unfinished' },
      pointer(context, elements[0]?.id, endingText(ending, context.session.model)),
      html('b', { title: `${formatCount(count)} runs` }, formatShare(share)),
      bar(share),
    );
  };
  return section(title, 'bw-endings', html('ul', { class: 'bw-bars', 'aria-label': 'Endings' }, ...endings.map(row)));
}
