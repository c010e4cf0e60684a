// The result of many runs: the share of each ending, and a histogram of the durations.
import type { Durations, Ending, Simulation } from '../../simulate/browser.js';
import type { Context } from '../context.js';
import { html, svg } from '../dom.js';
import { formatCount, formatDuration, formatShare } from '../format.js';
import { pointer, section } from './section.js';

const KINDS: Record<Ending['kind'], string> = {
  completed: 'Completed',
  terminated: 'Terminated',
  failed: 'Failed',
  stuck: 'Stuck',
  waiting: 'Still waiting',
  cutOff: 'Cut off as endless',
};
const CHART = { width: 260, height: 64 };

export function resultNodes({ runs, aborted, endings, durations }: Simulation, context: Context): HTMLElement[] {
  const title = `Endings of ${formatCount(runs)} ${runs === 1 ? 'run' : 'runs'}${aborted ? ', stopped early' : ''}`;
  const list = html('ul', { 'aria-label': 'Endings' }, ...endings.map((ending) => endingRow(ending, context)));
  return [
    section(title, 'bw-endings', list),
    ...(durations ? [section('Time to the end', 'bw-times', ...timeNodes(durations))] : []),
  ];
}

function endingRow({ kind, code, elements, share, count }: Ending, context: Context): HTMLElement {
  const where = elements.map(({ id }) => context.session.model.name(id)).join(', ');
  const text = [KINDS[kind], code && `with ${code}`, where && `at ${where}`].filter(Boolean).join(' ');
  const isGood = kind === 'completed' || kind === 'terminated';
  return html(
    'li',
    { class: isGood ? undefined : 'bw-unfinished' },
    pointer(context, elements[0]?.id, text),
    html('b', { title: `${formatCount(count)} runs` }, formatShare(share)),
    svg('svg', { 'aria-hidden': true }, svg('rect', { width: `${share * 100}%`, height: '100%' })),
  );
}

function timeNodes({ histogram, min, max, mean, p50, p95 }: Durations): (HTMLElement | SVGElement)[] {
  if (max === 0) return [html('p', { class: 'bw-note' }, 'No time passed. Give the tasks durations below.')];
  const most = Math.max(...histogram.map(({ count }) => count));
  const width = CHART.width / histogram.length;
  const texts = histogram.map(
    ({ from, to, count }) => `${formatDuration(from)} to ${formatDuration(to)}: ${formatCount(count)} runs`,
  );
  const bars = histogram.map(({ count }, index) => {
    const height = count > 0 ? Math.max(1, (count / most) * CHART.height) : 0;
    return svg(
      'rect',
      { x: index * width, y: CHART.height - height, width: width - 1, height },
      svg('title', {}, texts[index]),
    );
  });
  const name = `Histogram of durations. ${texts.join('; ')}`;
  const figures = Object.entries({ Mean: mean, Median: p50, '95% within': p95 });
  return [
    svg(
      'svg',
      { class: 'bw-histogram', viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: 'img', 'aria-label': name },
      ...bars,
    ),
    html('p', { class: 'bw-axis' }, html('span', {}, formatDuration(min)), html('span', {}, formatDuration(max))),
    html(
      'dl',
      {},
      ...figures.map(([term, time]) => html('div', {}, html('dt', {}, term), html('dd', {}, formatDuration(time)))),
    ),
  ];
}
