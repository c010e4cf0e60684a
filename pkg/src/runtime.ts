// Wires together the parts of one engine, and routes the core's reports to them.
import { engineOptions } from './arguments.js';
import { timeSource, type TimeSource } from './clock.js';
import { Instances } from './instances.js';
import { Jobs } from './jobs.js';
import { Link } from './link.js';
import { Listeners } from './listeners.js';
import { Loop } from './loop.js';
import type { Loader } from './modules.js';
import type { Report } from './parcels.js';

export class Runtime {
  readonly clock: TimeSource;
  readonly link: Link;
  readonly loop: Loop;
  readonly listeners: Listeners;
  readonly jobs: Jobs;
  readonly instances: Instances;
  readonly #coreOptions: object;
  #lastInLine: Promise<unknown> = Promise.resolve();

  /** It loads nothing yet, so that the default engine can take listeners and handlers at once. */
  constructor(load: Loader, options: unknown) {
    const { clock, now, handlers = [], onError, wasm, ...coreOptions } = engineOptions(options, 'options');
    const report = (error: unknown): void => {
      try {
        (onError ?? console.error)(error);
      } catch (failure) {
        console.error(failure);
      }
    };
    this.#coreOptions = coreOptions;
    this.clock = timeSource(clock, now);
    this.link = new Link((name) => load(name, wasm?.[name]), this.clock);
    this.loop = new Loop(this.link, (json) => this.#receive(this.link.parcels.report(json)), report);
    this.listeners = new Listeners(this.link, report);
    this.jobs = new Jobs(this.link, this.loop, report);
    this.instances = new Instances(this.link, this.loop);
    for (const [type, handler] of handlers) this.jobs.handle(type, handler);
  }

  async open(): Promise<void> {
    this.link.refuseIfClosed();
    if (this.link.isOpen) return;
    await this.link.open(this.#coreOptions, () => this.loop.wake(() => this.link.woken()));
    this.listeners.announce();
    this.jobs.announce();
  }

  /** Keeps deploys and restores in call order, though one may have to wait for a module and the next not. */
  inOrder<T>(attempt: () => T): Promise<T> {
    const result = this.#lastInLine.then(() => this.open()).then(() => this.link.withSandbox(attempt));
    this.#lastInLine = result.catch(() => {});
    return result;
  }

  restore(snapshot: string): void {
    this.loop.command((core) => {
      core.restore(snapshot);
      this.link.reconcileTime();
      this.instances.reconcile();
      this.jobs.abortAll();
    });
  }

  close(timeout: number): Promise<string[]> {
    this.link.close();
    this.loop.close();
    this.listeners.clear();
    this.instances.close();
    this.jobs.abortAll();
    return this.jobs.drain(timeout);
  }

  /** State changes now; only the calls of listeners and handlers queue. */
  #receive({ events, jobs, cancelledJobs, outcomes }: Report): void {
    if (outcomes) for (const outcome of outcomes) this.instances.end(outcome);
    if (events) this.loop.enqueue(() => events.forEach((event) => this.listeners.emit(event)));
    if (jobs) this.loop.enqueue(this.jobs.admit(jobs));
    // Last, because abort listeners run at once and may call the engine.
    if (cancelledJobs) this.jobs.cancel(cancelledJobs);
  }
}
