// Tells a host's clock when to call `tick`.
import type { TimeSource } from './clock.js';

/** While handlers run, a host that may be evicted is woken this much later, and the jobs are then offered again. */
export const LEASE = 30_000;

export class Wake {
  readonly #clock: TimeSource;
  /** What the host was last asked for. NaN equals nothing. */
  #time: number | null = null;

  constructor(clock: TimeSource) {
    this.#clock = clock;
  }

  get isKnown(): boolean {
    return !Number.isNaN(this.#time);
  }

  /** Unless `mayPostpone`, the store does not yet know why the last request is no longer needed. */
  request(time: number | null, mayPostpone: boolean): void {
    const isEarlier = time !== null && !(this.#time !== null && this.#time <= time);
    if (time !== this.#time && (isEarlier || mayPostpone)) this.#clock.wakeAt?.((this.#time = time));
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
