// The tables that `simulate` prints.
import type { Durations, Ending, Simulation } from '../simulate/node.js';

const BAR = 30;
const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function summaryLines({ runs, seed, endings, durations, visits, names }: Simulation): string[] {
  const endingRows = endings.map((one) => [`${(one.share * 100).toFixed(1)}%`, `${one.count}`, describe(one)]);
  const visitRows = Object.entries(visits).map(([id, count]) => [
    `${count}`,
    (count / runs).toFixed(2),
    label({ id, name: Object.hasOwn(names, id) ? names[id] : undefined }),
  ]);
  return [
    `${runs} ${runs === 1 ? 'run' : 'runs'}, seed ${seed}`,
    ...table([['share', 'runs', 'ending'], ...endingRows]),
    ...(durations && durations.max > 0 ? durationLines(durations) : []),
    ...table([['visits', 'per run', 'element'], ...visitRows]),
  ];
}

/** Modelers break long names over several lines. */
function label({ id, name }: Ending['elements'][number]): string {
  return name ? `"${name.replace(/\s+/g, ' ').trim()}" [${id}]` : `[${id}]`;
}

function describe({ kind, code, elements }: Ending): string {
  const places = elements.map(label);
  const words = [kind === 'cutOff' ? 'cut off' : kind, code && `with ${code}`, places[0] && `at ${places.join(', ')}`];
  return words.filter(Boolean).join(' ');
}

function durationLines({ histogram, ...figures }: Durations): string[] {
  const most = Math.max(...histogram.map(({ count }) => count));
  const bar = (count: number): string => '█'.repeat(Math.ceil((count / most) * BAR));
  const bins = histogram.map(({ from, to, count }) => [time(from), time(to), `${count}`, bar(count)]);
  return [
    ...table([Object.keys(figures), Object.values(figures).map(time)].map((row) => [...row, ''])),
    ...(bins.length > 1 ? table([['from', 'to', 'runs', ''], ...bins]) : []),
  ];
}

function time(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => milliseconds >= size) ?? ['ms', 1];
  return `${Number((milliseconds / size).toFixed(2))} ${unit}`;
}

/** After an empty line. All columns but the last are aligned to the right. */
function table(rows: string[][]): string[] {
  const widths = rows[0]!
    .slice(0, -1)
    .map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  const line = (row: string[]): string => row.map((cell, column) => cell.padStart(widths[column] ?? 0)).join('  ');
  return ['', ...rows.map((row) => line(row).trimEnd())];
}
