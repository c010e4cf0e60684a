// The figures as a table for a spreadsheet, and handing a file to the user.
import { cell } from '../../simulate/figures/csv.js';
import { html } from '../dom.js';
import type { Summary, Unit } from './summary.js';

const COLUMNS = ['scenario', 'kind', 'id', 'name', 'figure', 'value', 'unit', 'low', 'high'];
const UNITS: Record<Unit, string> = { time: 'seconds', share: 'share', number: '', money: '' };

/** One row for each figure and each setting. `low` and `high` bound the 95% interval. */
export function figuresCsv(summaries: Record<string, Summary>): string {
  const rows: (string | number | undefined)[][] = [COLUMNS];
  for (const [scenario, { figures, settings }] of Object.entries(summaries)) {
    for (const { kind, id, subject, label, value, unit, interval = [] } of figures) {
      const [amount, low, high] = [value, ...interval].map((one) => (one && unit === 'time' ? one / 1000 : one));
      rows.push([scenario, kind, id, subject, label, amount ?? 'grows', UNITS[unit], low, high]);
    }
    for (const [id, { name, text }] of settings) rows.push([scenario, 'setting', id, name, '', text, '', '', '']);
  }
  return rows.map((row) => `${row.map(cellOf).join(',')}\r\n`).join('');
}

const cellOf = (value?: string | number): string => (typeof value === 'number' ? String(value) : cell(value));

export function download(name: string, pieces: string[]): void {
  const href = URL.createObjectURL(new Blob(pieces, { type: name.endsWith('.csv') ? 'text/csv' : 'application/xml' }));
  html('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
