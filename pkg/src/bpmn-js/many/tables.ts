// The cells and tables that the results share.
import type { Interval } from '../../simulate/types.js';
import { html, type Child } from '../dom.js';
import { exactFigure, formatFigure } from './figures.js';
import type { Unit } from './summary.js';

/** A rounded figure, with the exact one as its title. Without a value, it says that the figure has no end. */
export function figure(value: number | undefined, unit: Unit, interval?: Interval): HTMLElement {
  if (value === undefined)
    return html('span', { class: 'bw-bad', title: 'A pool gets more work than it can do' }, 'grows');
  return html('span', { title: exactFigure(value, unit, interval) }, formatFigure(value, unit));
}

export const tableRow = (head: Child, ...cells: Child[]): HTMLElement =>
  html('tr', {}, html('th', { scope: 'row' }, head), ...cells.map((cell) => html('td', {}, cell)));

export function table(name: string, columns: string[], rows: HTMLElement[]): HTMLElement {
  const head = html('tr', {}, ...columns.map((column) => html('th', { scope: 'col' }, column)));
  return html('table', { class: 'bw-table', 'aria-label': name }, html('thead', {}, head), html('tbody', {}, ...rows));
}

export function terms(entries: [term: string, value: Child][]): HTMLElement {
  const items = entries.map(([term, value]) => html('div', {}, html('dt', {}, term), html('dd', {}, value)));
  return html('dl', { class: 'bw-terms' }, ...items);
}
