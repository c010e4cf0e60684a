// Writes an event log for process mining, case by case.
import type { SimulateOptions } from '../types.js';
import type { Activation, Outcome, Run } from '../world/run.js';
import { CsvFormat } from './log-csv.js';
import { startOf, type Format } from './log-format.js';
import { XesFormat } from './log-xes.js';
import { phrase, TextBuffer } from './text-buffer.js';

/** The caller gets the text in pieces of about this many bytes. */
const PIECE = 65_536;

export class EventLog {
  readonly #format: Format;
  readonly #write: (text: string) => void;
  readonly #text = new TextBuffer();

  constructor({ format, write }: NonNullable<SimulateOptions['log']>) {
    this.#format = format === 'csv' ? new CsvFormat() : new XesFormat();
    this.#write = write;
    this.#text.add(phrase(this.#format.head));
  }

  add(run: Run, outcome: Outcome, now: number): void {
    for (const activation of run.activations) if (activation.leftAt > now) activation.leftAt = now;
    this.#format.addCase(this.#text, run.number + 1, inOrder(run.activations), outcome);
    if (this.#text.length >= PIECE) this.#write(this.#text.take());
  }

  close(): void {
    this.#write(this.#text.take() + this.#format.foot);
  }
}

const timeOf = (activation: Activation): number => startOf(activation) ?? activation.leftAt;

/** Most are in order already, and `sort` takes long to find that out. */
function inOrder(activations: Activation[]): Activation[] {
  const isInOrder = activations.every((one, index) => index === 0 || timeOf(activations[index - 1]!) <= timeOf(one));
  return isInOrder ? activations : activations.sort((one, other) => timeOf(one) - timeOf(other));
}
