// Notices when an object has nothing more under way.

export class Rest {
  readonly #idle: () => Promise<void>;
  readonly #onRest: () => Promise<void>;
  #begun = 0;
  #ended = 0;
  #isWatching = false;

  /** `idle` resolves when the engine has no work of its own. */
  constructor(idle: () => Promise<void>, onRest: () => Promise<void>) {
    this.#idle = idle;
    this.#onRest = onRest;
  }

  /** For a call, an alarm or an attempt to forward. */
  begin(): void {
    this.#begun++;
  }

  /** Calls `onRest` once the engine is idle, unless other work is then under way. The end of that will do so instead. */
  async end(): Promise<void> {
    this.#ended++;
    if (this.#isWatching) return;
    this.#isWatching = true;
    try {
      let begun;
      do {
        begun = this.#begun;
        await this.#idle();
      } while (begun !== this.#begun);
    } finally {
      this.#isWatching = false;
    }
    if (this.#ended === this.#begun) await this.#onRest();
  }
}
