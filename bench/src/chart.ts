// Draws how many times as fast as a peer each workload runs, with its target. The scale is logarithmic.
import { figure } from './format.js';
import { judge, OURS, type Result } from './row.js';

const LEGEND = 'Times as fast as the peer in brackets. The black mark is the target; an orange bar misses it.';
const WIDTH = 820;
const LEFT = 470;
const TOP = 36;
const LINE = 24;
const DECADE = 95;
const TICKS = [1, 10, 100, 1000];

const xOf = (ratio: number): number => Math.round(LEFT + DECADE * Math.min(3, Math.max(0, Math.log10(ratio) || 0)));

export function chart(results: Result[]): string {
  const bars = results.flatMap(({ row: { name, target }, cells }) =>
    target?.over === OURS ? [{ name, target, ...judge(target, cells) }] : [],
  );
  const bottom = TOP + bars.length * LINE;
  const grid = TICKS.map(
    (tick) =>
      `<path d="M${xOf(tick)} ${TOP}V${bottom}" stroke="#d0d7de"/>` +
      `<text x="${xOf(tick)}" y="${bottom + 16}" text-anchor="middle">${figure(tick)}×</text>`,
  );
  const rows = bars.map(({ name, target, value, met }, at) => {
    const y = TOP + at * LINE;
    const colour = met ? '#2b7bba' : '#e08a1e';
    const label = Number.isNaN(value) ? 'fails' : `${figure(value)}×`;
    return (
      `<text x="${LEFT - 8}" y="${y + 16}" text-anchor="end">${name} (${target.of})</text>` +
      `<rect x="${LEFT}" y="${y + 5}" width="${xOf(value) - LEFT}" height="14" fill="${colour}"/>` +
      `<path d="M${xOf(target.limit)} ${y + 2}v20" stroke="#1f2328" stroke-width="2"/>` +
      `<text x="${Math.max(xOf(value), xOf(target.limit)) + 6}" y="${y + 16}">${label}</text>`
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}">`,
    '<style>text { font: 12px sans-serif; fill: #1f2328 }</style>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    `<text x="12" y="22">${LEGEND}</text>`,
    ...grid,
    ...rows,
    '</svg>\n',
  ].join('\n');
}
