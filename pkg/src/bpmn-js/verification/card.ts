// The verdict in a corner of the canvas, which opens to the findings.
import type { Finding, Verification } from '../../verify/types.js';
import { button, html, setText } from '../dom.js';

export interface CardActions {
  canRepair(finding: Finding): boolean;
  show(finding: Finding): void;
  repair(finding: Finding): void;
}

const counted = (count: number, noun: string): string[] =>
  count === 0 ? [] : [`${count} ${noun}${count > 1 ? 's' : ''}`];

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

export class Card {
  readonly #actions: CardActions;
  readonly #verdict = html('span', { 'aria-live': 'polite' });
  readonly #summary = html('summary', {}, this.#verdict);
  readonly #list = html('ul');
  readonly node = html('details', { class: 'bw-verdict', hidden: '' }, this.#summary, this.#list);

  constructor(actions: CardActions) {
    this.#actions = actions;
  }

  showBusy(): void {
    this.#show('busy', 'Verifying…', []);
  }

  showFailure(reason: string): void {
    this.#show('unknown', 'Not verified', [html('li', {}, sentence(reason))]);
  }

  showResult({ verdict, findings, assumptions, states }: Verification): void {
    const errors = findings.filter(({ severity }) => severity === 'error').length;
    const title = { sound: ['Sound'], unsound: counted(errors, 'error'), unknown: ['Not decided'] }[verdict];
    const rows = findings.map((finding) => this.#row(finding));
    if (verdict === 'unknown') rows.push(html('li', {}, `The search was cut short after ${states} states.`));
    if (verdict === 'sound') {
      rows.push(html('li', {}, 'Every run can end, and no flow gets two tokens.'));
      for (const { message } of assumptions)
        rows.push(html('li', { class: 'bw-quiet' }, sentence(`assuming: ${message}`)));
    }
    this.#show(verdict, [...title, ...counted(findings.length - errors, 'warning')].join(', '), rows);
  }

  #row(finding: Finding): HTMLElement {
    const actions = this.#actions;
    return html(
      'li',
      { 'data-severity': finding.severity },
      html('p', {}, sentence(finding.message)),
      button({}, () => actions.show(finding), 'Show me'),
      actions.canRepair(finding) && button({}, () => actions.repair(finding), 'Repair'),
    );
  }

  #show(state: string, title: string, rows: HTMLElement[]): void {
    // The button that has the focus is about to go.
    if (this.#list.contains(document.activeElement)) this.#summary.focus();
    this.node.hidden = false;
    this.node.dataset.verdict = state;
    setText(this.#verdict, title);
    this.#list.replaceChildren(...rows);
  }
}
