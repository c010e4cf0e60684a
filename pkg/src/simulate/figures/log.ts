// Writes an event log for process mining, case by case.
import type { SimulateOptions } from '../types.js';
import type { Outcome, Run } from '../world/run.js';
import { CsvFormat } from './log-csv.js';
import { entriesOf, type Format } from './log-entries.js';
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
    this.#format.addCase(this.#text, run.number + 1, entriesOf(run, now), outcome);
    if (this.#text.length >= PIECE) this.#write(this.#text.take());
  }

  close(): void {
    this.#write(this.#text.take() + this.#format.foot);
  }
}
