// The figures as a table for a spreadsheet, and handing a file to the user.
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

/** An apostrophe keeps a spreadsheet from reading a name as a formula. */
function cellOf(value: string | number = ''): string {
  if (typeof value === 'number') return String(value);
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\r\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function download(name: string, pieces: string[]): void {
  const href = URL.createObjectURL(new Blob(pieces, { type: name.endsWith('.csv') ? 'text/csv' : 'application/xml' }));
  html('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
