// Shows and edits the variables of one instance, or those that new instances start with.
import type { Json, Variables } from '../../public.js';
import type { Context } from '../context.js';
import { button, html, icon, keyed, named, reconcile } from '../dom.js';
import { parseValue } from '../format.js';
import { isLive, type ShownInstance } from '../run/scene.js';
import { section, type Section } from './section.js';

const MAX_INSTANCES = 50;

export interface VariablesSection extends Section {
  /** Shows the instance, and puts the focus where the variable's value is to be typed. */
  askFor: (instanceId: string, key: string) => void;
}

export function variablesSection({ session, simulation, attempt }: Context): VariablesSection {
  const { run, model, engine } = session;
  const owner = html('select', { 'aria-label': 'Variables of' });
  const list = html('ul');
  const name = html('input', { 'aria-label': 'New variable', placeholder: 'name', required: '', spellcheck: false });
  const value = html('input', { 'aria-label': 'New value', placeholder: 'value', spellcheck: false });
  const form = html('form', {}, name, value, html('button', { class: 'bw-button' }, 'Add'));
  const back = button({ class: 'bw-button' }, () => select(undefined), 'Edit for the next instance');
  const inputs = new Map<string, HTMLInputElement>();
  let started = 0;

  const selected = (): ShownInstance | undefined => run.scene.instances.get(session.selected ?? '');

  function set(key: string, json: Json): void {
    const instance = engine.instance(selected()?.id ?? '-');
    if (instance) run.act(() => instance.setVariables({ [key]: json }));
    else session.setup.saveVariables({ ...simulation.variables, [key]: json });
    session.changed();
  }

  function remove(key: string): void {
    const others = Object.entries(simulation.variables).filter(([other]) => other !== key);
    attempt(() => session.setup.saveVariables(Object.fromEntries(others)));
  }

  function row(key: string, shown: ShownInstance | undefined): HTMLElement {
    const input = html('input', { 'aria-label': `Value of ${key}`, spellcheck: false });
    input.readOnly = shown !== undefined && !isLive(shown);
    input.addEventListener('change', () => attempt(() => checking(input, (text) => set(key, parseValue(text)))));
    inputs.set(key, input);
    const removal = !shown && button(named(`Remove ${key}`), () => remove(key), icon('remove'));
    return html('li', {}, html('span', { title: key }, key), input, removal);
  }

  function select(instanceId: string | undefined): void {
    session.selected = instanceId;
    session.changed();
    owner.focus();
  }

  owner.addEventListener('change', () => select(owner.value || undefined));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    attempt(() => {
      const key = checking(name, parseName);
      checking(value, (text) => set(key, parseValue(text)));
      form.reset();
      name.focus();
    });
  });

  function render(): void {
    // A new instance takes the place of one that has ended, but not of one that the user may be watching.
    const watched = selected();
    const all = [...run.scene.instances.values()];
    if (run.scene.started > started && !(watched && isLive(watched))) session.selected = all.at(-1)?.id;
    started = run.scene.started;
    const shown = selected();
    const options = all
      .filter((one, index) => one === shown || index >= all.length - MAX_INSTANCES)
      .map(({ id, number, processId, status }) => [id, `${number} · ${model.name(processId)} · ${status}`]);
    reconcile(
      owner,
      [['', 'New instances'], ...options].map(([id, text]) =>
        keyed([id, text], () => html('option', { value: id }, text)),
      ),
    );
    if (owner.value !== (shown?.id ?? '') || owner.selectedIndex < 0) owner.value = shown?.id ?? '';

    const variables: Variables = shown
      ? (engine.instance(shown.id)?.variables ?? shown.variables)
      : simulation.variables;
    const hasEnded = shown !== undefined && !isLive(shown);
    form.hidden = hasEnded;
    back.hidden = !hasEnded;
    reconcile(
      list,
      Object.keys(variables).map((key) => keyed([shown?.id, hasEnded, key], () => row(key, shown))),
    );
    for (const [key, input] of inputs) {
      const text = Object.hasOwn(variables, key) ? JSON.stringify(variables[key]) : undefined;
      if (text === undefined) inputs.delete(key);
      // What the user is typing stays, until the variable itself changes.
      else if (input.defaultValue !== text)
        Object.assign(input, { defaultValue: text, value: text, ariaInvalid: null });
    }
  }

  function askFor(instanceId: string, key: string): void {
    select(instanceId);
    render();
    node.open = true;
    name.value = key;
    value.focus();
  }

  const node = section('Variables', 'bw-variables', owner, list, form, back);
  return { node, render, askFor };
}

function parseName(text: string): string {
  if (text.trim() === '') throw new Error('A variable needs a name.');
  return text.trim();
}

/** Passes the field's text on, and marks the field if that is refused. */
function checking<T>(field: HTMLInputElement, use: (text: string) => T): T {
  field.ariaInvalid = 'true';
  const result = use(field.value);
  field.ariaInvalid = null;
  return result;
}
