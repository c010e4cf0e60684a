// The tab for many runs: the button and its progress, above the settings or the results.
import type { Mark } from '../canvas/decorations.js';
import type { Context } from '../context.js';
import { button, html, setText } from '../dom.js';
import { formatCount } from '../format.js';
import type { Outcome } from './batch.js';
import { Form, reveal } from './form.js';
import { heatMarks, HEATS } from './heat.js';
import { Report } from './report.js';

const PAGES = { settings: 'Settings', results: 'Results' };
type Page = keyof typeof PAGES;

export class ManyTab {
  readonly node: HTMLElement;
  readonly #form: Form;
  readonly #report: Report;
  readonly #run: HTMLElement;
  readonly #bar = html('progress', { 'aria-label': 'Progress' });
  readonly #count = html('span', { class: 'bw-progress' });
  readonly #running: HTMLElement;
  readonly #stale = html('p', { class: 'bw-caveat bw-stale', role: 'status' });
  readonly #switches = new Map<Page, HTMLButtonElement>();
  readonly #scrollTops: Record<Page, number> = { settings: 0, results: 0 };
  #page: Page = 'settings';
  #outcome?: Outcome;

  constructor(private readonly context: Context) {
    const { session, attempt } = context;
    this.#form = new Form(context);
    this.#report = new Report(context);
    this.#run = button({ class: 'bw-button bw-primary' }, () => attempt(() => this.#start()));
    const stop = button({ class: 'bw-button' }, () => session.batch.stop(), 'Stop');
    this.#running = html('div', { class: 'bw-running' }, this.#bar, this.#count, stop);
    for (const page of ['settings', 'results'] as const)
      this.#switches.set(
        page,
        button({ class: 'bw-button' }, () => this.#turnTo(page), PAGES[page]),
      );
    const pages = html('div', { class: 'bw-pages' }, ...this.#switches.values());
    const launch = html('div', { class: 'bw-launch' }, this.#run, pages, this.#running, this.#stale);
    this.node = html('div', { class: 'bw-many' }, launch, this.#form.node, this.#report.node);
    void session.setup.described();
  }

  /** What the toolbar says. */
  get hint(): string {
    if (!this.context.session.batch.outcome) return 'Click an element to go to its settings, and then run.';
    return this.#isStale ? 'The heat map is out of date. Run again.' : HEATS[this.#report.heat].hint;
  }

  get marks(): Mark[] {
    const { outcome } = this.context.session.batch;
    if (!outcome) return [];
    this.#report.render();
    const marks = heatMarks(outcome.result, this.#report.heat, this.context);
    if (!this.#isStale) return marks;
    const shapes = new Set(marks.map(({ elementId }) => elementId));
    return [...marks, ...[...shapes].map((elementId) => ({ elementId, marker: 'bw-outdated' }))];
  }

  hasSettings(elementId: string): boolean {
    return this.#form.controlOf(elementId) !== undefined;
  }

  showSettings(elementId: string): void {
    this.#turnTo('settings');
    reveal(this.#form.controlOf(elementId));
  }

  render(): void {
    const { batch, setup } = this.context.session;
    const { progress, outcome } = batch;
    const { runs = 1000, replications = 1 } = setup.scenario;
    const times = replications > 1 ? `${formatCount(replications)} × ${formatCount(runs)}` : formatCount(runs);
    setText(this.#run, runs * replications === 1 ? 'Run once' : `Run ${times} times`);
    // Unlike `disabled`, this lets the button keep the focus.
    this.#run.ariaDisabled = String(progress !== undefined);
    if (!progress && this.#running.contains(document.activeElement)) this.#run.focus();
    this.#running.hidden = !progress;
    if (progress) {
      Object.assign(this.#bar, { max: progress.total, value: progress.done });
      setText(this.#count, `${formatCount(progress.done)} of ${formatCount(progress.total)}`);
    }

    this.#form.render();
    this.#report.render();
    const isStale = this.#isStale;
    setText(this.#stale, isStale ? 'The results are out of date: a setting has changed.' : '');
    this.#report.node.classList.toggle('bw-outdated', isStale);
    const isNew = outcome !== this.#outcome;
    this.#outcome = outcome;
    if (isNew) this.#scrollTops.results = 0;
    // Whoever is filling in the form is not taken away from it.
    this.#turnTo(isNew && !this.#form.node.contains(document.activeElement) ? 'results' : this.#page);
    if (isNew && this.#page === 'results') this.#scroller?.scrollTo(0, 0);
  }

  get #isStale(): boolean {
    const { batch } = this.context.session;
    return batch.outcome !== undefined && (batch.isStale || this.#form.hasRefusals);
  }

  get #scroller(): Element | null {
    return this.node.closest('.bw-body');
  }

  #turnTo(page: Page): void {
    const hasTurned = page !== this.#page;
    if (hasTurned) this.#scrollTops[this.#page] = this.#scroller?.scrollTop ?? 0;
    this.#page = page;
    this.#form.node.hidden = page !== 'settings';
    this.#report.node.hidden = page !== 'results';
    for (const [one, node] of this.#switches) node.ariaPressed = String(one === page);
    this.#switches.get('results')!.disabled = !this.#outcome;
    if (hasTurned) this.#scroller?.scrollTo(0, this.#scrollTops[page]);
  }

  async #start(): Promise<void> {
    const { session, simulation } = this.context;
    await session.setup.described();
    if (session.batch.progress) return;
    this.#form.render();
    if (this.#form.hasRefusals || session.setup.description?.errors.length) {
      this.#turnTo('settings');
      this.#scroller?.scrollTo(0, 0);
      return this.#form.revealError();
    }
    await simulation.runMany({});
  }
}
