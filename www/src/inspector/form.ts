// Shows fields. A row outlives the changes that it makes, so that it keeps the focus.
import { create } from '../dom';
import type { Field } from './editor';

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

function createControl(kind: Field['control']): Control {
  if (Array.isArray(kind)) return create('select');
  if (kind === 'switch') return create('input', { type: 'checkbox' });
  if (kind === 'count') return create('input', { type: 'number', min: '1' });
  // Unlike an input, a text area keeps the line breaks of a name or a condition.
  const area = create('textarea', { className: kind, rows: kind === 'lines' ? 6 : 1, spellcheck: kind === 'text' });
  area.addEventListener('keydown', (event) => {
    if (
      event.key !== 'Enter' ||
      event.isComposing ||
      (kind === 'lines' ? !event.ctrlKey && !event.metaKey : event.shiftKey)
    )
      return;
    event.preventDefault();
    area.dispatchEvent(new Event('change'));
  });
  return area;
}

let rowCount = 0;

class Row {
  readonly node: HTMLElement;
  readonly #control: Control;
  readonly #hint: HTMLElement;

  constructor({ label, control: kind }: Field) {
    const id = `field-${rowCount++}`;
    this.#control = Object.assign(createControl(kind), { id });
    this.#hint = create('small', { id: `${id}-hint` });
    this.#control.setAttribute('aria-describedby', this.#hint.id);
    const className = kind === 'switch' ? 'field switch' : 'field';
    this.node = create('div', { className }, create('label', { htmlFor: id }, label), this.#control, this.#hint);
  }

  show(field: Field, commit: (change: () => void) => void): void {
    const control = this.#control;
    const box = field.control === 'switch' ? (control as HTMLInputElement) : undefined;
    if (Array.isArray(field.control))
      control.replaceChildren(...field.control.map(([value, label]) => new Option(label, value)));
    if (box) box.checked = field.value !== '';
    else control.value = field.value;
    this.#hint.textContent = field.hint ?? '';
    control.onchange = () => {
      const value = box ? (box.checked ? 'on' : '') : control.value.trim();
      if (value !== field.value && control.reportValidity()) commit(() => field.set(value));
    };
  }
}

export class Form {
  #rows = new Map<string, Row>();

  constructor(
    private readonly container: HTMLElement,
    private readonly commit: (change: () => void) => void,
  ) {}

  show(fields: Field[]): void {
    const previous = this.#rows;
    this.#rows = new Map(fields.map((field) => [field.label, previous.get(field.label) ?? new Row(field)]));
    for (const [label, row] of previous) if (!this.#rows.has(label)) row.node.remove();
    for (const [at, field] of fields.entries()) {
      const row = this.#rows.get(field.label)!;
      row.show(field, this.commit);
      const there = this.container.children[at] ?? null;
      if (there !== row.node) this.container.insertBefore(row.node, there);
    }
  }
}
