// Two results side by side: A was kept, and B is the latest.
import { html } from '../dom.js';
import { append } from '../lists.js';
import { formatFigure } from './figures.js';
import type { Figure, Summary } from './summary.js';
import { figure, table, tableRow } from './tables.js';

/** In characters. A longer text, such as a variable's, is cut in the list of changes. */
const LONGEST_TEXT = 60;

interface Pair {
  about: Figure;
  a?: Figure;
  b?: Figure;
}

export function comparisonNodes(a: Summary, b: Summary): HTMLElement[] {
  const groups = new Map<string, Pair[]>();
  for (const pair of pairsOf(a, b)) append(groups, headingOf(pair.about), pair);
  const rows = [...groups].flatMap(([heading, pairs]) => [
    html('tr', { class: 'bw-subject' }, html('th', { colspan: 4, scope: 'colgroup' }, heading)),
    ...pairs.map((pair) => tableRow(labelOf(pair.about), cell(pair.a), cell(pair.b), changeOf(pair))),
  ]);
  const changes = changesOf(a, b).map((text) => html('li', {}, text));
  const isUnsure = [...groups.values()].flat().some(overlaps);
  return [
    html('ul', { class: 'bw-changes', 'aria-label': 'Changes from A to B' }, ...changes),
    table('Comparison', ['', 'A, kept', 'B, latest', 'Change'], rows),
    ...(isUnsure ? [html('p', { class: 'bw-note' }, '≈ The 95% intervals overlap, so this may be chance.')] : []),
  ];
}

const SHARED_HEADINGS: Partial<Record<Figure['kind'], string>> = { task: 'Mean wait', ending: 'Endings' };
const headingOf = ({ kind, subject }: Figure): string =>
  SHARED_HEADINGS[kind] ?? (kind === 'pool' ? `Pool “${subject}”` : subject);
const labelOf = ({ kind, subject, label }: Figure): string => (SHARED_HEADINGS[kind] ? subject : label);

function pairsOf(a: Summary, b: Summary): Pair[] {
  const keyOf = ({ kind, id, label }: Figure): string => JSON.stringify([kind, id, label]);
  const [before, after] = [a, b].map(({ figures }) => new Map(figures.map((one) => [keyOf(one), one])));
  const main = [...b.figures, ...a.figures].filter(({ isMain }) => isMain);
  const shown = new Map(main.map((one) => [keyOf(one), one]));
  return [...shown].map(([key, one]) => ({ about: after!.get(key) ?? one, a: before!.get(key), b: after!.get(key) }));
}

const cell = (one: Figure | undefined): HTMLElement | string => (one ? figure(one.value, one.unit, one.interval) : '–');

function overlaps({ a, b }: Pair): boolean {
  if (!a?.interval || !b?.interval || a.value === b.value) return false;
  return a.interval[0] <= b.interval[1] && b.interval[0] <= a.interval[1];
}

/** Shares change by points, counts by their difference, and times and costs by a percentage. */
function changeOf(pair: Pair): string {
  const [before, after] = [pair.a?.value, pair.b?.value];
  if (before === undefined || after === undefined || before === after) return '';
  const { unit } = pair.about;
  const size = Math.abs(after - before);
  let amount = formatFigure(size, unit);
  if (unit === 'share') amount = `${(size * 100).toFixed(1)} pt`;
  else if (unit !== 'number' && before > 0) amount = formatFigure(size / before, 'share');
  return `${overlaps(pair) ? '≈ ' : ''}${after > before ? '+' : '−'}${amount}`;
}

function changesOf(a: Summary, b: Summary): string[] {
  const short = (text = 'not set'): string => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
  const changes = [...new Map([...a.settings, ...b.settings])].flatMap(([setting, { name }]) => {
    const [before, after] = [a.settings.get(setting)?.text, b.settings.get(setting)?.text];
    return before === after ? [] : `${name}: ${short(before)} → ${short(after)}`;
  });
  if (a.edition !== b.edition) changes.push('The diagram was edited.');
  return changes.length > 0 ? changes : ['The settings are the same.'];
}
