// The handlers by name, each with its limits and the jobs that wait for it.
import { Pool, type Attempt, type Registration } from './attempt.js';
import { invalid } from './errors.js';
import type { Link } from './link.js';
import type { ReportedJob } from './reports.js';

export class Handlers {
  readonly #link: Link;
  readonly #pools = new Map<string, Pool>();

  constructor(link: Link) {
    this.#link = link;
  }

  /** A job tries its type, then its element's id, then `*`. */
  poolFor({ type, elementId }: ReportedJob): Pool | undefined {
    return this.#served(type) ?? this.#served(elementId) ?? this.#served('*');
  }

  add(registration: Registration): void {
    const timeout = this.#link.isOpen ? this.#timeoutOf(registration) : Infinity;
    const pool = this.#pools.get(registration.name) ?? new Pool(registration.name);
    pool.registration = registration;
    pool.timeout = timeout;
    this.#pools.set(pool.name, pool);
    this.#announce();
  }

  /** Does nothing, and gives false, if the handler has been replaced or removed already. */
  remove(registration: Registration): boolean {
    if (this.#pools.get(registration.name)?.registration !== registration) return false;
    this.#pools.get(registration.name)!.registration = undefined;
    this.#announce();
    return true;
  }

  /** Call this once the core is loaded, because only the core reads a duration. A handler that is refused is removed. */
  open(): void {
    this.#announce();
    let refusal: Error | undefined;
    for (const pool of this.#pools.values()) {
      if (!pool.registration) continue;
      try {
        pool.timeout = this.#timeoutOf(pool.registration);
      } catch (error) {
        this.remove(pool.registration);
        refusal ??= error as Error;
      }
    }
    if (refusal) throw refusal;
  }

  /** Empties every queue, and gives the jobs that were waiting, oldest first. */
  takeWaiting(): Attempt[] {
    const attempts = [...this.#pools.values()].flatMap(({ waiting }) => waiting.takeAll());
    for (const pool of this.#pools.values()) {
      if (!pool.registration && pool.running === 0) this.#pools.delete(pool.name);
    }
    return attempts.sort((one, other) => one.number - other.number);
  }

  #served(name: string): Pool | undefined {
    const pool = this.#pools.get(name);
    return pool?.registration ? pool : undefined;
  }

  #timeoutOf({ timeout = Infinity, optionsName }: Registration): number {
    if (timeout === Infinity) return Infinity;
    const option = `${optionsName}.timeout`;
    const milliseconds = this.#link.milliseconds(timeout, option);
    if (milliseconds === 0) throw invalid(`${option} must be at least a millisecond`, option);
    return milliseconds;
  }

  /** Tells the core which jobs a simulation is to offer. */
  #announce(): void {
    if (this.#link.isOpen) this.#link.core.serve([...this.#pools.keys()].filter((name) => this.#served(name)));
  }
}
