// Makes the engine's ids from their numbers, as `src/state/counters.rs` does. A number crosses much faster than a text.

export class Ids {
  readonly #askPrefix: () => string | undefined;
  #prefix?: string;
  #instances?: Series;
  #waits?: Series;
  /** One instance's id is mostly asked for many times in a row, and a `Map` finds the very same string sooner. */
  #lastNumber = NaN;
  #lastId = '';

  /** `askPrefix` gives undefined until the core has made its first id. */
  constructor(askPrefix: () => string | undefined) {
    this.#askPrefix = askPrefix;
  }

  /** Call this before asking for an id. It may call the core. */
  prepare(): this {
    if (this.#prefix !== undefined) return this;
    this.#prefix = this.#askPrefix();
    this.#instances = new Series(`${this.#prefix}-`);
    this.#waits = new Series(`${this.#prefix}-w`);
    return this;
  }

  /** For when the core has another state, whose ids may begin otherwise. */
  forget(): void {
    this.#prefix = undefined;
    this.#lastNumber = NaN;
  }

  instance(number: number): string {
    if (number !== this.#lastNumber) {
      this.#lastNumber = number;
      this.#lastId = this.#instances!.idOf(number);
    }
    return this.#lastId;
  }

  wait(number: number): string {
    return this.#waits!.idOf(number);
  }
}

/** For an id that the core has given or accepted. */
export function numberOfWait(id: string): number {
  return Number(id.slice(id.lastIndexOf('w') + 1));
}

const LAST_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));

/** Turning a number into text is slow. Numbers mostly come in order, so that is done once for each hundred. */
class Series {
  readonly #prefix: string;
  #hundreds = NaN;
  #head = '';

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  idOf(number: number): string {
    if (number < 100) return this.#prefix + number;
    const hundreds = Math.floor(number / 100);
    if (hundreds !== this.#hundreds) {
      this.#hundreds = hundreds;
      this.#head = this.#prefix + hundreds;
    }
    return this.#head + LAST_DIGITS[number - hundreds * 100];
  }
}
