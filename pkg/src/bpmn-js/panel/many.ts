// Stands for the tab of many runs, whose code loads when the tab is first shown.
import type { Context } from '../context.js';
import { html } from '../dom.js';
import type { ManyTab } from '../many/tab.js';
import type { Section } from './section.js';

export class ManySection implements Section {
  readonly node = html('div');
  tab?: ManyTab;
  #isRequested = false;

  constructor(private readonly context: Context) {}

  render(): void {
    this.tab?.render();
    if (this.#isRequested) return;
    this.#isRequested = true;
    this.context.attempt(async () => {
      const { ManyTab } = await import('../many/tab.js');
      this.tab = new ManyTab(this.context);
      this.node.append(this.tab.node);
      this.context.session.changed();
    });
  }
}
