// The view of the latest result, with the choice of the heat map, the comparison and the exports.
import type { Context } from '../context.js';
import { button, html } from '../dom.js';
import { section } from '../panel/section.js';
import type { Outcome } from './batch.js';
import { comparisonNodes } from './comparison.js';
import { download, figuresCsv } from './downloads.js';
import { figuresOf } from './figures.js';
import { settingTexts } from './groups.js';
import { HEATS, type Heat } from './heat.js';
import { noteList, resultNodes } from './results.js';
import type { Summary } from './summary.js';

/** With this, a spreadsheet reads the file as UTF-8. */
const BYTE_ORDER_MARK = '\uFEFF';
/** The options that change no figure. */
const NO_SETTINGS = new Set(['signal', 'onProgress', 'log', 'wasm']);

export class Report {
  readonly node = html('div', { class: 'bw-report' });
  #chosenHeat: Heat = 'waiting';
  #outcome?: Outcome;
  #summary?: Summary;
  #kept?: Summary;

  constructor(private readonly context: Context) {}

  get heat(): Heat {
    return this.#hasPools ? this.#chosenHeat : 'visits';
  }

  get #hasPools(): boolean {
    return Object.keys(this.#outcome?.result.resources ?? {}).length > 0;
  }

  render(): void {
    const { batch, settings } = this.context.session;
    const { outcome } = batch;
    if (!outcome || (outcome === this.#outcome && settings.kept === this.#kept)) return;
    if (outcome !== this.#outcome) this.#summary = this.#summarize(outcome);
    this.#outcome = outcome;
    this.#kept = settings.kept;
    const summary = this.#summary!;
    const other = this.#kept === summary ? undefined : this.#kept;
    this.node.replaceChildren(
      this.#tools(summary),
      noteList(outcome.result, this.context),
      ...(other ? [section('A and B', 'bw-comparison', ...comparisonNodes(other, summary))] : []),
      ...resultNodes(outcome, this.context, other?.timeline),
      this.#exports(outcome, other ? { A: other, B: summary } : { A: summary }),
    );
  }

  #summarize({ result, scenario, given }: Outcome): Summary {
    const { model, setup } = this.context.session;
    const { edition } = this.context.session.settings;
    const settings: Summary['settings'] = setup.description
      ? settingTexts(scenario, setup.description, model)
      : new Map<string, never>();
    for (const [option, value] of Object.entries(given)) {
      if (value === undefined || NO_SETTINGS.has(option)) continue;
      const text = typeof value === 'function' ? 'a function' : JSON.stringify(value);
      settings.set(`options.${option}`, { name: `Option ${option}`, text });
    }
    if (result.aborted) settings.set('aborted', { name: 'Stopped early', text: `after ${result.runs} runs` });
    return { figures: figuresOf(result, model), settings, timeline: result.timeline, edition };
  }

  #tools(summary: Summary): HTMLElement {
    const { session } = this.context;
    const keep = (kept?: Summary): void => {
      session.settings.kept = kept;
      session.changed();
    };
    const options = Object.entries(HEATS).map(([value, { label }]) => html('option', { value }, label));
    const heat = html('select', { 'aria-label': 'Heat map' }, ...options);
    heat.value = this.heat;
    heat.addEventListener('change', () => {
      this.#chosenHeat = heat.value as Heat;
      session.changed();
    });
    const isKept = this.#kept === summary;
    const isComparing = this.#kept !== undefined && !isKept;
    const keeping = { class: 'bw-button', 'aria-label': 'Keep to compare', 'aria-pressed': isKept };
    return html(
      'div',
      { class: 'bw-tools' },
      this.#hasPools && html('label', {}, 'Heat map', heat),
      button(keeping, () => keep(isKept ? undefined : summary), 'Keep to compare'),
      isComparing && button({ class: 'bw-button' }, () => keep(), 'Stop comparing'),
      isKept && html('p', { class: 'bw-note' }, 'Kept as A. Change a setting or the diagram, and run again.'),
    );
  }

  #exports(outcome: Outcome, summaries: Record<string, Summary>): HTMLElement {
    const { session, attempt } = this.context;
    const offer = (label: string, action: () => unknown): HTMLElement =>
      button({ class: 'bw-button' }, () => attempt(action), label);
    const saveLog = async (format: 'csv' | 'xes'): Promise<void> => {
      if (session.batch.progress) throw new Error('Wait for the runs to end, or stop them.');
      const pieces = await session.batch.log(outcome, format);
      if (pieces) download(`event-log.${format}`, pieces);
    };
    const buttons = [
      offer('Figures (CSV)', () => download('figures.csv', [BYTE_ORDER_MARK, figuresCsv(summaries)])),
      offer('Event log (CSV)', () => saveLog('csv')),
      offer('Event log (XES)', () => saveLog('xes')),
    ];
    return section('Export', '', html('div', { class: 'bw-buttons' }, ...buttons));
  }
}
