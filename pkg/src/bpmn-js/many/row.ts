// Shows one row of the form, and takes what is typed into it.
import type { Scenario } from '../../simulate/types.js';
import { button, html, icon, keyed, named, reconcile, setText, type Keyed } from '../dom.js';
import { messageOf } from '../format.js';
import type { Action, Field, Row } from './fields.js';

/** In milliseconds. Text that reads well is saved after such a pause, without waiting for Enter. */
const TYPING_PAUSE = 400;

/** What `simulate` has to say about a row. */
export interface Remark {
  text: string;
  isError: boolean;
  setting?: string;
}

export interface RowListener {
  /** Brings the rows up to date, so that an edit never starts from an earlier scenario. */
  refresh(): void;
  save(scenario: Scenario, focusOn?: string): void;
  /** A field has become wrong, or right again. */
  changed(): void;
  highlight(elementId?: string): void;
}

let lastId = 0;

class FieldView {
  readonly control: HTMLInputElement | HTMLSelectElement;
  /** Why its text was refused. The text then stays, and the scenario keeps the last good value. */
  error?: string;
  #isTyping = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    public field: Field,
    private readonly listener: RowListener,
  ) {
    this.control = field.choices ? html('select') : html('input', { spellcheck: false, autocomplete: 'off' });
    const control: HTMLElement = this.control;
    control.addEventListener('input', () => {
      this.#isTyping = true;
      clearTimeout(this.#timer);
      if (!this.field.needsConfirming) this.#timer = setTimeout(() => this.#take(false), TYPING_PAUSE);
    });
    for (const type of ['change', 'blur']) control.addEventListener(type, () => this.#take(true));
    control.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
      // The page may save the file on this key, which does not take the focus from the field.
      if (key === 'Enter' || (key === 's' && (ctrlKey || metaKey))) this.#take(true);
      if (key === 'Escape') this.#reset();
    });
  }

  show(field: Field): void {
    this.field = field;
    const { name, placeholder = '', title = '', choices = [], text } = field;
    Object.assign(this.control, { ariaLabel: name, title });
    if (this.control instanceof HTMLInputElement) this.control.placeholder = placeholder;
    reconcile(
      this.control,
      choices.map(([value, label]) => keyed([value, label], () => html('option', { value }, label))),
    );
    if (!this.#isTyping && this.error === undefined && this.control.value !== text) this.control.value = text;
  }

  #take(isConfirmed: boolean): void {
    clearTimeout(this.#timer);
    if (!this.#isTyping || !this.control.isConnected) return;
    this.listener.refresh();
    try {
      this.listener.save(this.field.read(this.control.value.trim()));
      this.error = undefined;
    } catch (error) {
      // Half of a text is no mistake yet.
      if (isConfirmed) this.error = messageOf(error);
    }
    this.#isTyping = !isConfirmed;
    this.listener.changed();
  }

  #reset(): void {
    this.#isTyping = false;
    this.error = undefined;
    this.listener.changed();
  }
}

export class RowView {
  readonly node: HTMLElement;
  readonly #label = html('span', { class: 'bw-label' });
  readonly #effect = html('span', { class: 'bw-effect' });
  readonly #controls = html('span', { class: 'bw-controls' });
  readonly #messages = html('ul', { class: 'bw-messages', id: `bw-messages-${++lastId}`, 'aria-live': 'polite' });
  readonly #fields: FieldView[] = [];

  constructor(
    public row: Row,
    private readonly listener: RowListener,
  ) {
    this.node = html('div', {}, this.#label, this.#effect, this.#controls, this.#messages);
    for (const type of ['focusin', 'mouseenter'])
      this.node.addEventListener(type, () => listener.highlight(this.row.elementId));
    for (const type of ['focusout', 'mouseleave']) this.node.addEventListener(type, () => listener.highlight());
  }

  /** Whether it holds text that could not be read. */
  get isRefused(): boolean {
    return this.#fields.some(({ error }) => error !== undefined);
  }

  controlOf(setting?: string): HTMLInputElement | HTMLSelectElement | undefined {
    return this.#fields.find(({ field }) => setting === undefined || field.setting === setting)?.control;
  }

  show(row: Row, remarks: Remark[]): void {
    this.row = row;
    const { label, look = 'plain', fields = [], actions = [], effect = '', caveat } = row;
    this.node.className = `bw-row bw-row-${look}${fields.length > 1 ? ' bw-row-stacked' : ''}`;
    setText(this.#label, label);
    setText(this.#effect, effect);
    this.#fields.length = Math.min(this.#fields.length, fields.length);
    fields.forEach((field, index) => (this.#fields[index] ??= new FieldView(field, this.listener)).show(field));
    reconcile(this.#controls, [
      ...this.#fields.map(({ control }, index) => keyed([index], () => control)),
      ...actions.map((action) => keyed([action.name], () => this.#button(action))),
    ]);

    const errors = remarks.filter(({ isError }) => isError);
    for (const [index, { control, error, field }] of this.#fields.entries()) {
      const isBlamed = errors.some(({ setting }) => (fields.length > 1 ? setting?.startsWith(field.setting) : !index));
      control.ariaInvalid = error !== undefined || isBlamed ? 'true' : null;
      control.setAttribute('aria-describedby', this.#messages.id);
    }
    const refusals = this.#fields.flatMap(({ error }) => error ?? []);
    const others = [...remarks.filter(({ isError }) => !isError).map(({ text }) => text), ...(caveat ? [caveat] : [])];
    const message = (kind: string, text: string): Keyed => keyed([kind, text], () => html('li', { class: kind }, text));
    reconcile(this.#messages, [
      ...[...refusals, ...errors.map(({ text }) => text)].map((text) => message('bw-bad', text)),
      ...others.map((text) => message('bw-caveat', text)),
    ]);
  }

  #button({ name, label }: Action): HTMLElement {
    const press = (): void => {
      this.listener.refresh();
      const action = this.row.actions?.find((one) => one.name === name);
      if (action) this.listener.save(action.apply(), action.leadsTo);
    };
    if (label === undefined) return button({ class: 'bw-remove', ...named(name) }, press, icon('remove'));
    return button({ class: 'bw-button' }, press, label);
  }
}
