// Results as text.
import { judge, median, type Cell, type Result, type Unit } from './row.js';

const SCALES = { µs: ['µs', 'ms', 's'], bytes: ['bytes', 'kB', 'MB'] };

export const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export function quantity(value: number, unit: Unit): string {
  if (unit === 'a second') return `${figure(value)} ${unit}`;
  const step = value < 1e3 ? 0 : value < 1e6 ? 1 : 2;
  return `${figure(value / 1000 ** step)} ${SCALES[unit][step]}`;
}

function cellText(cell: Cell | undefined, unit: Unit): string {
  if (!cell) return '';
  return cell.failure === undefined ? quantity(median(cell), unit) : `fails: ${cell.failure.replaceAll('|', '\\|')}`;
}

function verdict({ row: { target, unit }, cells }: Result): [target: string, result: string] {
  if (!target) return ['', ''];
  const show = (value: number): string => (target.over === undefined ? quantity(value, unit) : `${figure(value)}×`);
  const { value, met } = judge(target, cells);
  const result = `${met ? 'met' : '**missed**'}${Number.isNaN(value) ? '' : `: ${show(value)}`}`;
  return [target.suffix ? show(target.limit) + target.suffix : `${target.bound} ${show(target.limit)}`, result];
}

/** For the terminal, with each entry's range. */
export function plain(result: Result): string {
  const { name, unit, target } = result.row;
  const lines = Object.entries(result.cells).map(([column, cell]) => {
    const range = [Math.min, Math.max].map((end) => quantity(end(...cell.samples), unit)).join(' to ');
    const spread = cell.failure === undefined && cell.samples.length > 1 ? `   (${range})` : '';
    return `  ${column.padEnd(16)}${cellText(cell, unit).padStart(12)}${spread}`;
  });
  if (target) lines.push(`  Target: ${verdict(result).join('; ').replaceAll('*', '')}`);
  return [name, ...lines].join('\n');
}

export function markdown(title: string, results: Result[]): string {
  const columns = [...new Set(results.flatMap(({ cells }) => Object.keys(cells)))];
  const judged = results.some(({ row }) => row.target);
  const head = [title, ...columns, ...(judged ? ['Target', 'Result'] : [])];
  const body = results.map((result) => [
    result.row.name,
    ...columns.map((column) => cellText(result.cells[column], result.row.unit)),
    ...(judged ? verdict(result) : []),
  ]);
  return [head, head.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
