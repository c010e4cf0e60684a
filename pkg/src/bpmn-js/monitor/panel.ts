// The panel beside the diagram: the status, the waits, the variables and the time line.
import type { Inspection, Wait } from '../../public.js';
import { button, html, icon, keyed, named, reconcile, setText, type Keyed } from '../dom.js';
import { formatCount } from '../format.js';
import type { Model } from '../model.js';
import type { Moment } from './moment.js';
import { describeWait, type FormatTime, type Step } from './steps.js';

/** A list has at most so many rows, however large the instance is. */
const ROWS = 100;
/** A value is cut after so many characters in its row, and after so many when it is opened. */
const [SHORT_VALUE, LONG_VALUE] = [60, 100_000];

export interface View {
  inspection: Inspection;
  model: Model;
  moment: Moment;
  steps: Step[];
  /** The index of the step that is shown. It is missing for the present. */
  position?: number;
  /** Why there is no diagram. */
  notice?: string;
}

export interface Actions {
  /** Without an index, goes to the present. */
  choose(position?: number): void;
  reveal(elementId: string): void;
}

export class Panel {
  readonly node: HTMLElement;
  readonly #actions: Actions;
  readonly #formatTime: FormatTime;
  readonly #title = html('h2');
  readonly #status = html('span', { class: 'bw-monitor-status', role: 'status' });
  readonly #about = html('p', { class: 'bw-monitor-quiet' });
  readonly #problem = html('p', { class: 'bw-monitor-bad' });
  readonly #waits = html('ul', { 'aria-label': 'Waiting for' });
  readonly #variables = html('ul', { 'aria-label': 'Variables' });
  readonly #steps = html('ol', { 'aria-label': 'Time line', class: 'bw-monitor-steps' });
  readonly #slider = html('input', { type: 'range', min: 0, ...named('Step') });
  readonly #count = html('span', { class: 'bw-monitor-quiet' });
  readonly #controls: HTMLElement;
  #position = 0;
  #scrolledTo?: string;

  constructor(actions: Actions, formatTime: FormatTime) {
    this.#actions = actions;
    this.#formatTime = formatTime;
    this.#slider.addEventListener('input', () => actions.choose(this.#slider.valueAsNumber));
    this.#controls = html(
      'div',
      { class: 'bw-monitor-controls' },
      button({ class: 'bw-monitor-back', ...named('Step back') }, () => this.#step(-1), icon('play')),
      this.#slider,
      button(named('Step forward'), () => this.#step(1), icon('play')),
      button(named('Go to the present'), () => actions.choose(), icon('skip')),
    );
    this.node = html(
      'aside',
      { class: 'bw-monitor', 'aria-label': 'Instance' },
      html('header', {}, html('div', {}, this.#title, this.#status), this.#about),
      html(
        'div',
        { class: 'bw-monitor-state' },
        this.#problem,
        html('section', {}, html('h3', {}, 'Waiting for'), this.#waits),
        html('section', {}, html('h3', {}, 'Variables'), this.#variables),
      ),
      html('footer', {}, html('h3', {}, 'Time line', this.#count), this.#controls, this.#steps),
    );
    // The canvas would take these to zoom and to scroll.
    for (const type of ['wheel', 'keydown']) this.node.addEventListener(type, (event) => event.stopPropagation());
  }

  show(view: View): void {
    const { inspection, model, moment, notice } = view;
    const { id, processId, version, key, parentInstanceId, error } = inspection;
    setText(this.#title, model.get(processId)?.name || processId);
    setText(this.#status, moment.status);
    this.#status.dataset.status = moment.status;
    const about = [id, `version ${version}`];
    if (key !== undefined) about.push(`key ${key}`);
    if (parentInstanceId !== undefined) about.push(`called by ${parentInstanceId}`);
    setText(this.#about, about.join(' · '));
    const failure = moment.status === 'failed' && error && `${error.code}: ${error.message}`;
    setText(this.#problem, [failure, notice].filter(Boolean).join('\n'));

    const incidents = moment.waits.filter(({ kind }) => kind === 'incident');
    const waits = [...incidents, ...moment.waits.filter(({ kind }) => kind !== 'incident')];
    const waitRows = limited(waits, (wait) => {
      const text = describeWait(wait, this.#formatTime);
      return this.#waitRow(wait, model, text, wait.kind === 'incident');
    });
    const callRows = limited(openCalls(moment, model), (id) =>
      this.#waitRow({ id, elementId: id }, model, 'Until the called process ends'),
    );
    reconcile(this.#waits, [...waitRows, ...callRows]);
    reconcile(this.#variables, limited([...moment.variables], variableRow));
    this.#showSteps(view);
  }

  /** A list that leaves the page forgets how far it was scrolled. */
  remove(): void {
    this.node.remove();
    this.#scrolledTo = undefined;
  }

  #step(by: number): void {
    this.#actions.choose(Math.max(0, this.#position + by));
  }

  #waitRow(wait: Pick<Wait, 'id' | 'elementId'>, model: Model, text: string, isProblem = false): Keyed {
    const name = model.name(wait.elementId);
    return keyed([wait.id, wait.elementId, name, text], () => {
      const detail = html('span', { class: isProblem ? 'bw-monitor-bad' : 'bw-monitor-quiet' }, text);
      return html(
        'li',
        {},
        button({}, () => this.#actions.reveal(wait.elementId), html('span', {}, name), detail),
      );
    });
  }

  #showSteps({ inspection, steps, position = steps.length - 1 }: View): void {
    this.#position = position;
    this.#controls.hidden = steps.length === 0;
    setText(
      this.#count,
      steps.length > 0 ? `${formatCount(position + 1)} of ${formatCount(steps.length)}` : 'No history',
    );
    this.#slider.max = String(steps.length - 1);
    this.#slider.value = String(position);
    this.#slider.setAttribute('aria-valuetext', steps[position]?.text ?? '');

    const first = Math.max(0, Math.min(position - ROWS / 2, steps.length - ROWS));
    const rows = steps.slice(first, first + ROWS).map((step, offset) => this.#stepRow(step, first + offset));
    reconcile(this.#steps, rows);
    for (const [offset, row] of [...this.#steps.children].entries()) {
      row.classList.toggle('bw-monitor-future', first + offset > position);
      row.firstElementChild!.ariaCurrent = first + offset === position ? 'step' : null;
    }

    // A refresh that brings nothing new leaves the list where the reader has scrolled it.
    const place = `${position} ${inspection.id}`;
    const current = this.#steps.children[position - first];
    if (current && place !== this.#scrolledTo) scrollWithin(this.#steps, current);
    this.#scrolledTo = place;
  }

  #stepRow({ seq, time, text, actor, isProblem }: Step, index: number): Keyed {
    const detail = [this.#formatTime(time), actor?.by, actor?.reason].filter(Boolean).join(' · ');
    return keyed([index, seq, text, detail], () => {
      const title = html('span', { class: isProblem ? 'bw-monitor-bad' : undefined }, text);
      const line = html('span', { class: 'bw-monitor-quiet' }, detail);
      return html(
        'li',
        {},
        button({}, () => this.#actions.choose(index), title, line),
      );
    });
  }
}

/** A token in a call activity has no wait of its own, unless the call has met an incident. */
function openCalls({ tokens, waits }: Moment, model: Model): string[] {
  const waiting = new Set(waits.map(({ elementId }) => elementId));
  return [...tokens.keys()].filter((id) => model.is(id, 'CallActivity') && !waiting.has(id));
}

function limited<T>(items: T[], rowOf: (item: T) => Keyed): Keyed[] {
  const rows = items.slice(0, ROWS).map(rowOf);
  const more = `and ${formatCount(items.length - ROWS)} more`;
  if (items.length > ROWS) rows.push(keyed([more], () => html('li', { class: 'bw-monitor-quiet' }, more)));
  return rows;
}

const cut = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

function variableRow([name, value]: [string, unknown]): Keyed {
  const json = JSON.stringify(value);
  return keyed([name, json], () => {
    const line = [html('b', {}, name), ' ', html('code', {}, cut(json, SHORT_VALUE))];
    if (json.length <= SHORT_VALUE) return html('li', {}, ...line);
    const whole = html('pre');
    const details = html('details', {}, html('summary', {}, ...line), whole);
    details.addEventListener('toggle', () => setText(whole, cut(JSON.stringify(value, null, 2), LONG_VALUE)));
    return html('li', {}, details);
  });
}

/** `scrollIntoView` would scroll the page too. */
function scrollWithin(list: Element, row: Element): void {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top) list.scrollTop += inner.top - outer.top;
  else if (inner.bottom > outer.bottom) list.scrollTop += inner.bottom - outer.bottom;
}
