// Tells a host's clock when to call `tick`.
import type { TimeSource } from './clock.js';

/** While handlers run, a host that may be evicted is woken this much later, and the jobs are then offered again. */
export const LEASE = 30_000;

export class Wake {
  readonly #clock: TimeSource;
  /** What the host was last asked for. It is NaN, which equals nothing, while that is not known. */
  #time: number | null = null;

  constructor(clock: TimeSource) {
    this.#clock = clock;
  }

  get isKnown(): boolean {
    return !Number.isNaN(this.#time);
  }

  /**
   * A wake-up is moved earlier at once. It is moved later, or withdrawn, only with `mayPostpone`, which says that the
   * store knows why. So a crash before the write still wakes the engine.
   */
  request(time: number | null, mayPostpone: boolean): void {
    if (time === this.#time) return;
    const isEarlier = time !== null && (this.#time === null || !this.isKnown || time < this.#time);
    if (!isEarlier && !mayPostpone) return;
    this.#time = time;
    this.#clock.wakeAt?.(time);
  }

  /** A wake-up is spent when it comes, even if it comes early. */
  spend(): void {
    if (this.#time !== null) this.forget();
  }

  /** An earlier engine may have left a request. */
  forget(): void {
    this.#time = NaN;
  }
}
