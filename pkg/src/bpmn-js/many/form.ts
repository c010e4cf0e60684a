// The form for the settings. It puts each error and note beside the field that it is about.
import type { Note, Scenario } from '../../simulate/types.js';
import type { Context } from '../context.js';
import { button, html, keyed, reconcile } from '../dom.js';
import { append } from '../lists.js';
import { pointer, section } from '../panel/section.js';
import type { Row } from './fields.js';
import { groupsOf } from './groups.js';
import { RowView, type Remark, type RowListener } from './row.js';

export class Form {
  readonly node: HTMLElement;
  readonly #general = html('ul', { class: 'bw-messages bw-general', 'aria-live': 'polite' });
  readonly #bimp: HTMLElement;
  readonly #groups = html('div');
  readonly #lists = new Map<string, HTMLElement>();
  readonly #filledWeights = new Set<string>();
  readonly #listener: RowListener;
  #rows = new Map<string, RowView>();
  #importNotes: Note[] = [];
  /** What the rows were last drawn from. Drawing them is skipped while a batch only reports progress. */
  #drawnFrom: unknown[] = [];

  constructor(private readonly context: Context) {
    const { session, attempt, highlight } = context;
    const changed = (): void => {
      this.#drawnFrom = [];
      session.changed();
    };
    const save = (scenario: Scenario, focusOn?: string): void => {
      session.setup.save(scenario);
      if (focusOn === undefined) return;
      this.render();
      for (const row of this.#rows.values()) reveal(row.controlOf(focusOn));
    };
    this.#listener = { refresh: () => this.render(), save, changed, highlight };
    const importBimp = async (): Promise<void> => {
      this.#importNotes = await session.setup.importBimp();
      changed();
    };
    this.#bimp = html(
      'p',
      { class: 'bw-offer' },
      'The file has parameters of BIMP. They replace the settings below. ',
      button({ class: 'bw-button' }, () => attempt(importBimp), 'Import them'),
    );
    this.node = html('div', { class: 'bw-form' }, this.#general, this.#bimp, this.#groups);
  }

  /** Whether a field holds text that could not be read. */
  get hasRefusals(): boolean {
    return [...this.#rows.values()].some((row) => row.isRefused);
  }

  /** Goes to the first field that is marked as wrong. */
  revealError(): void {
    reveal(this.node.querySelector<HTMLElement>('[aria-invalid]') ?? undefined);
  }

  /** The first field of an element, or of the split that it is. */
  controlOf(elementId: string): HTMLElement | undefined {
    const rows = [...this.#rows.values()];
    const index = rows.findIndex(({ row }) => row.elementId === elementId);
    return index < 0 ? undefined : (rows[index]!.controlOf() ?? rows[index + 1]?.controlOf());
  }

  render(): void {
    const { setup, batch, model, settings } = this.context.session;
    const { description, failure } = setup;
    const sources = [description, failure, settings.variables, settings.savedVariables, setup.revision, batch.outcome];
    if (sources.every((source, index) => source === this.#drawnFrom[index])) return;
    this.#drawnFrom = sources;

    const groups = description ? groupsOf(setup.scenario, description, model, this.#filledWeights) : [];
    const shown = groups.filter(({ rows }) => rows.length > 0);
    const { byRow, general } = this.#place(shown.flatMap(({ rows }) => rows));
    const views = new Map<string, RowView>();
    for (const { title, rows } of shown) {
      const items = rows.map((row) => {
        const key = `${title} ${row.key}`;
        const view = this.#rows.get(key) ?? new RowView(row, this.#listener);
        view.show(row, byRow.get(row) ?? []);
        views.set(key, view);
        return keyed([key], () => view.node);
      });
      if (!this.#lists.has(title)) this.#lists.set(title, html('div'));
      reconcile(this.#lists.get(title)!, items);
    }
    for (const title of this.#lists.keys())
      if (!shown.some((group) => group.title === title)) this.#lists.delete(title);
    this.#rows = views;
    reconcile(
      this.#groups,
      shown.map(({ title }) => keyed([title], () => section(title, '', this.#lists.get(title)))),
    );

    if (failure !== undefined) general.push({ text: `The settings could not be read: ${failure}`, isError: true });
    const item = ({ text, isError, elementId }: Placeable): HTMLElement =>
      html('li', { class: isError ? 'bw-bad' : 'bw-caveat' }, aboutElement(this.context, elementId, text));
    reconcile(
      this.#general,
      general.map((remark) => keyed([remark.elementId, remark.text], () => item(remark))),
    );
    this.#bimp.hidden = !description?.hasBimp;
  }

  /** Finds the row of each remark. Those that have none go to the top of the form. */
  #place(rows: Row[]): { byRow: Map<Row, Remark[]>; general: Placeable[] } {
    const { setup, batch } = this.context.session;
    const { errors = [], notes = [] } = setup.description ?? {};
    const resultNotes = batch.isStale ? [] : (batch.outcome?.result.notes ?? []).filter(({ setting }) => setting);
    const remarks = [
      ...errors.map((note) => remarkOf(note, true)),
      ...[...notes, ...resultNotes, ...this.#importNotes].map((note) => remarkOf(note, false)),
    ];
    const bySetting = new Map<string, Row>();
    for (const row of rows) {
      for (const { setting } of row.fields ?? []) {
        // A remark on a whole pool or calendar goes to its first row.
        for (const path of pathsOf(setting)) if (path === setting || !bySetting.has(path)) bySetting.set(path, row);
      }
    }
    const byRow = new Map<Row, Remark[]>();
    const general: Placeable[] = [];
    const caveats = new Set(rows.map(({ caveat }) => caveat));
    for (const remark of remarks.filter(({ text }) => !caveats.has(text))) {
      const path = pathsOf(remark.setting ?? '').find((one) => bySetting.has(one));
      if (path === undefined) general.push(remark);
      else append(byRow, bySetting.get(path)!, { ...remark, text: remark.beside ?? remark.text });
    }
    return { byRow, general };
  }
}

type Placeable = Remark & { elementId?: string; beside?: string };

function remarkOf({ message, setting, elementId }: Note, isError: boolean): Placeable {
  // An error begins with the name of the option, which the user has never seen.
  const isNamed = setting !== undefined && message.startsWith(`${setting} `);
  return {
    text: sentenceOf(message),
    beside: isNamed ? sentenceOf(`This${message.slice(setting.length)}`) : undefined,
    setting,
    elementId,
    isError,
  };
}

/** Names the element that a remark is about, and leads to it. */
export function aboutElement(context: Context, elementId: string | undefined, text: string): HTMLElement | string {
  if (elementId === undefined) return text;
  return pointer(context, elementId, html('b', {}, `${context.session.model.name(elementId)}: `), text);
}

export const sentenceOf = (message: string): string =>
  message.charAt(0).toUpperCase() + message.slice(1) + (message.endsWith('.') ? '' : '.');

/** The setting and what it is a part of, longest first. A bare option such as `weights` stands for no one row. */
function pathsOf(setting: string): string[] {
  const parts = setting.split('.');
  return [setting, ...parts.slice(2).map((_, index) => parts.slice(0, -1 - index).join('.'))];
}

/** Opens the section of a field, and puts the focus on its text. */
export function reveal(control: HTMLElement | undefined): void {
  if (!control) return;
  control.closest('details')?.setAttribute('open', '');
  control.focus({ preventScroll: true });
  control.scrollIntoView({ block: 'nearest' });
  if (control instanceof HTMLInputElement) control.select();
}
