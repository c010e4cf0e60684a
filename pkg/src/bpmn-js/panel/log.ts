// The log. A row points at its element and rewinds to just before itself.
import type { Context } from '../context.js';
import { button, html, icon, named, reconcile } from '../dom.js';
import { formatDuration, formatExactDuration } from '../format.js';
import type { LogRow } from '../run/history.js';
import { followEnd } from './follow.js';
import { badge, pointer, type Section } from './section.js';

export function logSection(context: Context): Section {
  const { session, simulation, attempt } = context;
  const list = html('ol', { 'aria-label': 'Log' });
  const following = followEnd(list);
  const note = html('span', { class: 'bw-quiet' }, 'older rows are dropped');
  /** Only this row's buttons are tab stops; the arrow keys reach the others. */
  let current: Element | null = null;
  let lastId: number | undefined;

  function row({ id, text, tone, time, instance, elementId }: LogRow): HTMLElement {
    const rewind = button(
      { class: 'bw-rewind', ...named(`Rewind to before: ${text}`) },
      () => attempt(() => simulation.rewind(id)),
      icon('rewind'),
    );
    const label = pointer(context, elementId, html('span', { class: tone && `bw-${tone}-row` }, text));
    label.tabIndex = rewind.tabIndex = -1;
    const clock = html('time', { title: formatExactDuration(time) }, `+${formatDuration(time)}`);
    return html('li', {}, badge(instance), label, time > 0 && clock, rewind);
  }

  function setCurrent(next: Element | null): void {
    for (const node of current?.querySelectorAll('button') ?? []) node.tabIndex = -1;
    for (const node of next?.querySelectorAll('button') ?? []) node.tabIndex = 0;
    current = next;
  }

  list.addEventListener('focusin', ({ target }) => setCurrent((target as Element).closest('li')));
  list.addEventListener('keydown', (event) => {
    const next = new Map([
      ['ArrowUp', current?.previousElementSibling],
      ['ArrowDown', current?.nextElementSibling],
      ['Home', list.firstElementChild],
      ['End', list.lastElementChild],
    ]).get(event.key);
    if (!next) return;
    event.preventDefault();
    next.querySelector('button')?.focus();
  });

  function render(): void {
    const { rows, isCut } = session.run.history;
    note.hidden = !isCut;
    following(() => {
      if (rows.at(-1)?.id === lastId) return;
      lastId = rows.at(-1)?.id;
      reconcile(
        list,
        rows.map((one) => ({ key: String(one.id), build: () => row(one) })),
      );
      if (!list.contains(document.activeElement)) setCurrent(list.lastElementChild);
    });
  }

  return { node: html('section', { class: 'bw-log' }, html('header', {}, html('b', {}, 'Log'), note), list), render };
}
