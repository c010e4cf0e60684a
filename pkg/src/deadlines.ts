// Knows when the handlers that have a timeout run out of time.
import type { TimeSource } from './clock.js';
import type { Attempt } from './attempt.js';
import type { Timer, Timers } from './platform.js';
import { PriorityQueue } from './queue.js';

/** Timers stand still while a machine sleeps. So none is longer than this, and the clock is read on waking. */
const LONGEST_DELAY = 60_000;

export class Deadlines {
  readonly #clock: TimeSource;
  readonly #timers: Timers;
  readonly #wake: () => void;
  readonly #attempts = new PriorityQueue<Attempt>();
  #timer?: { id: Timer; due: number };

  /** On the system clock it calls `wake` when a deadline may have passed. Other clocks are driven by `next`. */
  constructor(clock: TimeSource, timers: Timers, wake: () => void) {
    this.#timers = timers;
    this.#clock = clock;
    this.#wake = wake;
  }

  /** The earliest deadline, or Infinity. */
  get next(): number {
    return this.#attempts.firstPriority;
  }

  /** The attempt whose deadline is `next`. */
  get first(): Attempt | undefined {
    return this.#attempts.first;
  }

  add(attempt: Attempt, deadline: number): void {
    this.#attempts.add(attempt, deadline);
    this.#setTimer();
  }

  delete(attempt: Attempt): void {
    if (this.#attempts.size === 0) return;
    this.#attempts.delete(attempt);
    this.#setTimer();
  }

  clear(): void {
    this.#attempts.takeAll();
    this.#setTimer();
  }

  /** A timer that is too early is left alone, because most handlers return in time. */
  #setTimer(): void {
    if (!this.#clock.isSystem) return;
    const due = this.next;
    if (this.#timer && due !== Infinity && this.#timer.due <= due) return;
    this.#timers.clear(this.#timer?.id);
    this.#timer = undefined;
    if (due === Infinity) return;
    const ring = (): void => {
      this.#timer = undefined;
      this.#wake();
      this.#setTimer();
    };
    const delay = Math.min(Math.max(0, due - this.#clock.now()), LONGEST_DELAY);
    this.#timer = { id: this.#timers.set(ring, delay), due };
  }
}
