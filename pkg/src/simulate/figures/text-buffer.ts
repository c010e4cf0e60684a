// Gathers a long text as UTF-8. Joining millions of short strings would cost more than the simulation that they tell of.
import { DAY } from '../time/zone.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const ZERO = '0'.charCodeAt(0);
const [COLON, POINT, UTC] = encoder.encode(':.Z') as unknown as [number, number, number];

/** So long is a time of day, with its zone. */
const CLOCK_BYTES = '00:00:00.000Z'.length;
/** How many dates are kept. Those of the cases under way lie close together. */
const DATES = 64;

/** A text that is written often, and so is encoded only once. */
export type Phrase = Uint8Array;

export const phrase = (text: string): Phrase => encoder.encode(text);

export class TextBuffer {
  /** In bytes. */
  length = 0;
  #bytes = new Uint8Array(1024);
  /** Each date with its `T`, by the rest of its day's number. */
  readonly #dates: { day: number; date: Phrase }[] = Array.from({ length: DATES }, () => ({
    day: NaN,
    date: phrase(''),
  }));

  add(text: Phrase): void {
    const bytes = this.#room(text.length);
    const at = this.length;
    // For a few bytes, a loop is quicker than a call.
    if (text.length > 24) bytes.set(text, at);
    else for (let index = 0; index < text.length; index++) bytes[at + index] = text[index]!;
    this.length = at + text.length;
  }

  /** As `String` writes it. */
  addNumber(value: number): void {
    const text = String(value);
    const bytes = this.#room(text.length);
    const at = this.length;
    for (let index = 0; index < text.length; index++) bytes[at + index] = text.charCodeAt(index);
    this.length = at + text.length;
  }

  /** As `toISOString` writes it. */
  addTime(time: number): void {
    const day = Math.floor(time / DAY);
    this.add(this.#dateOf(day));
    const milliseconds = (time - day * DAY) | 0;
    const seconds = (milliseconds / 1000) | 0;
    const minutes = (seconds / 60) | 0;
    const bytes = this.#room(CLOCK_BYTES);
    const at = this.length;
    putTwoDigits(bytes, at, (minutes / 60) | 0);
    bytes[at + 2] = COLON;
    putTwoDigits(bytes, at + 3, minutes % 60);
    bytes[at + 5] = COLON;
    putTwoDigits(bytes, at + 6, seconds % 60);
    bytes[at + 8] = POINT;
    putTwoDigits(bytes, at + 9, ((milliseconds % 1000) / 10) | 0);
    bytes[at + 11] = ZERO + (milliseconds % 10);
    bytes[at + 12] = UTC;
    this.length = at + CLOCK_BYTES;
  }

  /** Gives the text so far, and empties the buffer. */
  take(): string {
    const text = decoder.decode(this.#bytes.subarray(0, this.length));
    this.length = 0;
    return text;
  }

  #dateOf(day: number): Phrase {
    const kept = this.#dates[day & (DATES - 1)]!;
    if (kept.day !== day) {
      kept.day = day;
      kept.date = phrase(new Date(day * DAY).toISOString().slice(0, -CLOCK_BYTES));
    }
    return kept.date;
  }

  /** Gives the bytes, with room for so many more. */
  #room(more: number): Uint8Array {
    if (this.length + more > this.#bytes.length) {
      const larger = new Uint8Array(2 * (this.length + more));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    return this.#bytes;
  }
}

function putTwoDigits(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = ZERO + ((value / 10) | 0);
  bytes[at + 1] = ZERO + (value % 10);
}
