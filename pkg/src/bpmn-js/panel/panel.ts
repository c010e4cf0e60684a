// The side panel: the diagnostics, and a tab each for the run on the diagram and for many runs.
import type { Diagnostic } from '../../public.js';
import type { Context } from '../context.js';
import { button, html, keyed, reconcile, setText } from '../dom.js';
import { logSection } from './log.js';
import { ManySection } from './many.js';
import { pointer, section, type Section } from './section.js';
import { variablesSection } from './variables.js';
import { waitingSection } from './waiting.js';

const TABS = { one: 'This run', many: 'Many runs' };
type Tab = keyof typeof TABS;

export class Panel {
  readonly node: HTMLElement;
  tab: Tab = 'one';
  many?: ManySection;
  readonly #tabs = new Map<Tab, HTMLElement>();
  readonly #body = html('div', { class: 'bw-body', role: 'tabpanel' });
  readonly #problemsTitle = html('span');
  readonly #problemList = html('ul');
  readonly #problems = section(this.#problemsTitle, 'bw-problems', this.#problemList);
  #context?: Context;
  #sections: Record<Tab, Section[]> = { one: [], many: [] };

  constructor(readonly changed: () => void) {
    for (const tab of ['one', 'many'] as const) {
      const node = button({ role: 'tab' }, () => this.select(tab), TABS[tab]);
      this.#tabs.set(tab, node);
    }
    const list = html('div', { class: 'bw-tabs', role: 'tablist' }, ...this.#tabs.values());
    list.addEventListener('keydown', ({ key }) => {
      if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
      this.select(this.tab === 'one' ? 'many' : 'one');
      this.#tabs.get(this.tab)?.focus();
    });
    this.node = html('aside', { class: 'bw-panel', 'aria-label': 'Simulation' }, list, this.#problems, this.#body);
  }

  show(context: Context | undefined): void {
    this.#context = context;
    this.many = context && new ManySection(context);
    this.#sections = {
      one: context ? sectionsOfRun(context) : [],
      many: this.many ? [this.many] : [],
    };
    reconcile(this.#problemList, []);
    // A sketch has many warnings, and runs despite them.
    this.#problems.open = !context;
    this.#fill('one');
  }

  select(tab: Tab): void {
    if (tab !== this.tab) this.#fill(tab);
    this.changed();
  }

  render(diagnostics: readonly Diagnostic[]): void {
    const context = this.#context;
    this.#problems.hidden = diagnostics.length === 0;
    setText(this.#problemsTitle, `${context ? 'Warnings' : 'Errors'} (${diagnostics.length})`);
    const row = ({ elementId, message }: Diagnostic): HTMLElement => {
      if (!context) return html('li', {}, message);
      const name = elementId && html('b', {}, `${context.session.model.name(elementId)}: `);
      return html('li', {}, pointer(context, elementId, name, message));
    };
    reconcile(
      this.#problemList,
      diagnostics.map((one, index) => keyed([index], () => row(one))),
    );
    for (const part of this.#sections[this.tab]) part.render();
  }

  #fill(selected: Tab): void {
    this.tab = selected;
    for (const [tab, node] of this.#tabs) {
      Object.assign(node, { ariaSelected: String(tab === selected), tabIndex: tab === selected ? 0 : -1 });
    }
    this.#body.ariaLabel = TABS[selected];
    this.#body.replaceChildren(...this.#sections[selected].map(({ node }) => node));
  }
}

function sectionsOfRun(context: Context): Section[] {
  const variables = variablesSection(context);
  return [variables, waitingSection(context, variables.askFor), logSection(context)];
}
