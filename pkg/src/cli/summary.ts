// The tables that `simulate` prints.
import type { Durations, Ending, Simulation } from '../simulate/node.js';

const BAR = 30;
const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function summaryLines(result: Simulation): string[] {
  const { runs, seed, endings, durations, interval, visits } = result;
  const endingRows = endings.map((one) => [percent(one.share), `${one.count}`, describe(one)]);
  const visitRows = Object.entries(visits).map(([id, count]) => [
    `${count}`,
    (count / runs).toFixed(2),
    labelOf(id, result),
  ]);
  return [
    `${runs} ${runs === 1 ? 'run' : 'runs'}, seed ${seed}`,
    ...table([['share', 'runs', 'ending'], ...endingRows]),
    ...(durations && durations.max > 0 ? durationLines(durations) : []),
    ...(interval ? ['', `The mean lies from ${interval.map(time).join(' to ')}, with 95% confidence.`] : []),
    ...poolLines(result),
    ...taskLines(result),
    ...table([['visits', 'per run', 'element'], ...visitRows]),
  ];
}

function poolLines({ resources, overloaded = [] }: Simulation): string[] {
  if (!resources) return [];
  const rows = Object.entries(resources).map(([name, pool]) => [
    `${pool.count}`,
    percent(pool.utilisation),
    pool.load === undefined ? '' : percent(pool.load),
    ...(overloaded.includes(name) ? ['grows', 'grows'] : [pool.meanQueue.toFixed(2), `${pool.maxQueue}`]),
    pool.cost.toFixed(2),
    pool.staffCost.toFixed(2),
    name,
  ]);
  const head = ['count', 'utilisation', 'load', 'mean queue', 'max queue', 'cost of work', 'cost of staff', 'pool'];
  const verdicts = overloaded.map((name) => `${name} gets more work than it can do, so a case has no usual duration.`);
  return [...(verdicts.length > 0 ? ['', ...verdicts] : []), ...table([head, ...rows])];
}

/** The longest wait comes first. */
function taskLines(result: Simulation): string[] {
  const { tasks = {}, overloaded = [] } = result;
  const sorted = Object.entries(tasks).sort(([, one], [, other]) => other.waiting.mean - one.waiting.mean);
  const rows = sorted.map(([id, { count, interrupted, resources, waiting, working, resting }]) => [
    `${count}`,
    `${interrupted}`,
    ...(resources.some((name) => overloaded.includes(name))
      ? ['grows', 'grows']
      : [waiting.mean, waiting.p90].map(time)),
    time(working.mean),
    time(resting.mean),
    labelOf(id, result),
  ]);
  const head = ['count', 'interrupted', 'mean wait', 'p90 wait', 'mean work', 'mean rest', 'task'];
  return rows.length > 0 ? table([head, ...rows]) : [];
}

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

function labelOf(id: string, { names }: Simulation): string {
  return label({ id, name: Object.hasOwn(names, id) ? names[id] : undefined });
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
