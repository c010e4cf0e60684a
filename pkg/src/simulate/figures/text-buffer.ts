// Gathers a long text as UTF-8. Joining millions of short strings would cost more than the simulation that they tell of.
import { DAY } from '../time/zone.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** A text that is written often. It is encoded once, and copied four bytes at a time. */
export interface Phrase {
  words: number[];
  /** In bytes. The last word may have more. */
  length: number;
}

const WORD = 4;
const ZERO = '0'.charCodeAt(0);

export function phrase(text: string): Phrase {
  const bytes = encoder.encode(text);
  const words: number[] = [];
  for (let at = 0; at < bytes.length; at++) {
    if (at % WORD === 0) words.push(0);
    words[words.length - 1]! |= bytes[at]! << (8 * (at % WORD));
  }
  return { words, length: bytes.length };
}

/** The first word of a text for each number below `count`. */
const wordsFor = (count: number, digits: number, ending: string): Int32Array =>
  Int32Array.from({ length: count }, (_, value) => phrase(String(value).padStart(digits, '0') + ending).words[0]!);

const CLOCK_BYTES = '00:00:00.000Z'.length;

/** How many dates are kept. Those of the cases under way lie close together. */
const DATES = 64;

export class TextBuffer {
  /** In bytes. */
  length = 0;
  #view = new DataView(new ArrayBuffer(0));
  #capacity = 0;
  readonly #beforeColon = wordsFor(60, 2, ':');
  readonly #beforePoint = wordsFor(60, 2, '.');
  readonly #beforeZone = wordsFor(1000, 3, 'Z');
  /** Each date with its `T`, by the remainder of its day's number. */
  readonly #dates = Array.from({ length: DATES }, () => ({ day: NaN, date: phrase('') }));

  add({ words, length }: Phrase): void {
    const view = this.#room(length + WORD);
    const at = this.length;
    for (let index = 0; index < words.length; index++) view.setInt32(at + WORD * index, words[index]!, true);
    this.length = at + length;
  }

  /** As `String` writes it. */
  addNumber(value: number): void {
    if (value >= 0 && value === (value | 0)) return this.#addDigits(value | 0);
    const text = String(value);
    const view = this.#room(text.length);
    for (let index = 0; index < text.length; index++) view.setUint8(this.length++, text.charCodeAt(index));
  }

  /** As `toISOString` writes it. */
  addTime(time: number): void {
    const day = Math.floor(time / DAY);
    this.add(this.#dateOf(day));
    const milliseconds = (time - day * DAY) | 0;
    const seconds = (milliseconds / 1000) | 0;
    const minutes = (seconds / 60) | 0;
    const view = this.#room(CLOCK_BYTES);
    const at = this.length;
    view.setInt32(at, this.#beforeColon[(minutes / 60) | 0]!, true);
    view.setInt32(at + 3, this.#beforeColon[minutes % 60]!, true);
    view.setInt32(at + 6, this.#beforePoint[seconds % 60]!, true);
    view.setInt32(at + 9, this.#beforeZone[milliseconds % 1000]!, true);
    this.length = at + CLOCK_BYTES;
  }

  /** Gives the text so far, and empties the buffer. */
  take(): string {
    const text = decoder.decode(new Uint8Array(this.#view.buffer, 0, this.length));
    this.length = 0;
    return text;
  }

  #addDigits(whole: number): void {
    let count = 1;
    for (let power = 10; power <= whole; power *= 10) count++;
    const view = this.#room(count);
    for (let rest = whole, index = count - 1; index >= 0; index--) {
      view.setUint8(this.length + index, ZERO + (rest % 10));
      rest = (rest / 10) | 0;
    }
    this.length += count;
  }

  #dateOf(day: number): Phrase {
    const kept = this.#dates[day & (DATES - 1)]!;
    if (kept.day !== day) {
      kept.day = day;
      kept.date = phrase(new Date(day * DAY).toISOString().slice(0, -CLOCK_BYTES));
    }
    return kept.date;
  }

  /** Gives the view, with room for so many more bytes. */
  #room(more: number): DataView {
    if (this.length + more > this.#capacity) this.#grow(2 * (this.length + more));
    return this.#view;
  }

  #grow(capacity: number): void {
    const larger = new Uint8Array(capacity);
    larger.set(new Uint8Array(this.#view.buffer));
    this.#view = new DataView(larger.buffer);
    this.#capacity = capacity;
  }
}
