// The handlers that have been called and have neither returned nor timed out, whether or not their jobs are still open.
import { LONGEST_TIMEOUT } from './clock.js';
import type { Pool } from './handlers.js';
import { abort, type Attempt } from './job.js';

export class Running {
  readonly #pools = new Map<Attempt, Pool>();
  #abortedCount = 0;
  readonly #waiters = new Set<() => void>();

  add(attempt: Attempt, pool: Pool): void {
    this.#pools.set(attempt, pool);
    pool.running++;
  }

  /** Frees the attempt's place, and gives the pool that it was in. */
  delete(attempt: Attempt): Pool | undefined {
    const pool = this.#pools.get(attempt);
    if (!pool) return undefined;
    this.#pools.delete(attempt);
    pool.running--;
    if (attempt.aborted) this.#abortedCount--;
    this.#changed();
    return pool;
  }

  /** An aborted handler keeps its place until it returns, because it may still be using what the limit protects. */
  abort(attempt: Attempt): void {
    if (attempt.aborted || !this.#pools.has(attempt)) return;
    this.#abortedCount++;
    abort(attempt);
    this.#changed();
  }

  abortAll(): void {
    // An abort listener may start new handlers, which are not meant.
    for (const attempt of [...this.#pools.keys()]) this.abort(attempt);
  }

  /** Waits until the handlers have returned or `timeout` has passed in real time, and gives the jobs of the rest. */
  async awaitReturn(timeout: number, aborted: 'await' | 'ignore'): Promise<string[]> {
    const isDone = (): boolean => this.#pools.size === (aborted === 'ignore' ? this.#abortedCount : 0);
    if (!isDone()) await this.#until(isDone, timeout);
    const ids = new Set<string>();
    for (const attempt of this.#pools.keys()) {
      if (aborted === 'await' || !attempt.aborted) ids.add(attempt.job.id);
    }
    return [...ids];
  }

  #until(isDone: () => boolean, timeout: number): Promise<void> {
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#waiters.delete(check);
        resolve();
      };
      const check = (): void => {
        if (isDone()) end();
      };
      const timer = setTimeout(end, Math.min(timeout, LONGEST_TIMEOUT));
      this.#waiters.add(check);
    });
  }

  #changed(): void {
    if (this.#waiters.size === 0) return;
    for (const check of this.#waiters) check();
  }
}
