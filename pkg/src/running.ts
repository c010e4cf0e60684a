// The handlers that have been called and have neither returned nor timed out, whether or not their jobs are still open.
import { abort, type Attempt, type Pool } from './attempt.js';
import { LONGEST_TIMEOUT } from './clock.js';

export class Running {
  /** The attempts are linked in the order of their calls. A `Map` or an array would allocate for each job. */
  #latest?: Attempt;
  #count = 0;
  #abortedCount = 0;
  readonly #waiters = new Set<() => void>();

  add(attempt: Attempt, pool: Pool): void {
    attempt.pool = pool;
    attempt.earlier = this.#latest;
    if (this.#latest) this.#latest.later = attempt;
    this.#latest = attempt;
    this.#count++;
    pool.running++;
  }

  /** Frees the attempt's place, and gives the pool that it was in. */
  delete(attempt: Attempt): Pool | undefined {
    const { pool, earlier, later } = attempt;
    if (!pool) return undefined;
    if (earlier) earlier.later = later;
    if (later) later.earlier = earlier;
    else this.#latest = earlier;
    attempt.pool = attempt.earlier = attempt.later = undefined;
    this.#count--;
    pool.running--;
    if (attempt.aborted) this.#abortedCount--;
    this.#changed();
    return pool;
  }

  /** An aborted handler keeps its place until it returns, because it may still be using what the limit protects. */
  abort(attempt: Attempt): void {
    if (attempt.aborted || !attempt.pool) return;
    this.#abortedCount++;
    abort(attempt);
    this.#changed();
  }

  abortAll(): void {
    // An abort listener may start new handlers, which are not meant.
    for (const attempt of this.#inOrder()) this.abort(attempt);
  }

  /** Waits until the handlers have returned or `timeout` has passed in real time, and gives the jobs of the rest. */
  async awaitReturn(timeout: number, aborted: 'await' | 'ignore'): Promise<string[]> {
    const isDone = (): boolean => this.#count === (aborted === 'ignore' ? this.#abortedCount : 0);
    if (!isDone()) await this.#until(isDone, timeout);
    const ids = new Set<string>();
    for (const attempt of this.#inOrder()) {
      if (aborted === 'await' || !attempt.aborted) ids.add(attempt.job.id);
    }
    return [...ids];
  }

  #inOrder(): Attempt[] {
    const attempts = [];
    for (let attempt = this.#latest; attempt; attempt = attempt.earlier) attempts.push(attempt);
    return attempts.reverse();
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
