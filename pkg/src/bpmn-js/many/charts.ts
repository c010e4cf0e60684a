// The charts of a result, in SVG.
import { DAY } from '../../simulate/time/zone.js';
import type { Durations, Timeline } from '../../simulate/types.js';
import { colourOf } from '../context.js';
import { html, svg } from '../dom.js';
import { formatCount, formatDuration } from '../format.js';
import { formatFigure } from './figures.js';
import { figure } from './tables.js';

const WIDTH = 260;
const HISTOGRAM_HEIGHT = 64;
const QUEUE_HEIGHT = 48;

const axis = (...ends: (Node | string)[]): HTMLElement =>
  html('p', { class: 'bw-axis' }, ...ends.map((end) => html('span', {}, end)));

export function bar(share: number): SVGElement {
  const filled = svg('rect', { width: `${Math.min(1, share) * 100}%`, height: '100%' });
  return svg('svg', { class: 'bw-bar', 'aria-hidden': true }, filled);
}

export function histogramChart({ histogram, min, max }: Durations): Element[] {
  const most = Math.max(...histogram.map(({ count }) => count));
  const width = WIDTH / histogram.length;
  const texts = histogram.map(
    ({ from, to, count }) => `${formatDuration(from)} to ${formatDuration(to)}: ${formatCount(count)} runs`,
  );
  const bars = histogram.map(({ count }, index) => {
    const height = count > 0 ? Math.max(1, (count / most) * HISTOGRAM_HEIGHT) : 0;
    const box = { x: index * width, y: HISTOGRAM_HEIGHT - height, width: width - 1, height };
    return svg('rect', box, svg('title', {}, texts[index]));
  });
  const name = `Histogram of durations. ${texts.join('; ')}`;
  const viewBox = `0 0 ${WIDTH} ${HISTOGRAM_HEIGHT}`;
  return [
    svg('svg', { class: 'bw-histogram', viewBox, role: 'img', 'aria-label': name }, ...bars),
    axis(figure(min, 'time'), figure(max, 'time')),
  ];
}

const endOf = ({ start, step, queues }: Timeline): number => start + step * (Object.values(queues)[0]?.length ?? 0);
const highest = (lengths: number[]): number => Math.max(0, ...lengths);

/** One chart for each pool, all on the same scales. The queues of a kept result lie behind, in grey. */
export function queueCharts(timeline: Timeline, timeZone = 'UTC', kept?: Timeline): Element[] {
  const { start, step, queues } = timeline;
  const span = Math.max(endOf(timeline) - start, kept ? endOf(kept) - kept.start : 0) || 1;
  const top = highest([...Object.values(queues), ...Object.values(kept?.queues ?? {})].map(highest)) || 1;
  const clock = span < 60 * DAY ? ({ weekday: 'short', hour: '2-digit', minute: '2-digit' } as const) : {};
  const year = span < 60 * DAY ? undefined : 'numeric';
  const dates = new Intl.DateTimeFormat('en-GB', { timeZone, day: 'numeric', month: 'short', year, ...clock });
  const xOf = (index: number, length: number): number => ((index * length) / span) * WIDTH;
  const outline = (lengths: number[], length: number): string => {
    const steps = lengths.map((queue, index) => `V${(1 - queue / top) * QUEUE_HEIGHT}H${xOf(index + 1, length)}`);
    return `M0 ${QUEUE_HEIGHT}${steps.join('')}V${QUEUE_HEIGHT}z`;
  };

  const charts = Object.entries(queues).flatMap(([name, lengths], number) => {
    const before = kept && Object.hasOwn(kept.queues, name) ? outline(kept.queues[name]!, kept.step) : undefined;
    const periods = lengths.map((queue, index) => {
      const box = { x: xOf(index, step), width: xOf(1, step), height: QUEUE_HEIGHT };
      return svg(
        'rect',
        box,
        svg('title', {}, `${dates.format(start + index * step)}: ${formatFigure(queue, 'number')}`),
      );
    });
    const peak = `up to ${formatFigure(highest(lengths), 'number')}`;
    const attributes = {
      class: `bw-queue ${colourOf(number + 1)}`,
      viewBox: `0 0 ${WIDTH} ${QUEUE_HEIGHT}`,
      role: 'img',
      'aria-label': `Queue of ${name} over time, ${peak}`,
    };
    const area = svg('path', { d: outline(lengths, step), 'fill-opacity': before ? 0.7 : 1 });
    const behind = before && svg('path', { class: 'bw-kept', d: before });
    return [axis(html('b', {}, name), peak), svg('svg', attributes, behind, area, ...periods)];
  });
  return [...charts, axis(dates.format(start), dates.format(start + span))];
}
