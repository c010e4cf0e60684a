// Wires together the parts of one engine, and routes the core's reports to them.
import { engineOptions } from './arguments.js';
import { timeSource, type TimeSource } from './clock.js';
import type { EngineError } from './errors.js';
import { Instances, type AfterWrite } from './instances.js';
import { Jobs } from './jobs.js';
import { Journal, storeFailure, type Change } from './journal.js';
import { Link } from './link.js';
import { Listeners } from './listeners.js';
import { Loop } from './loop.js';
import type { Loader } from './modules.js';
import type { Report } from './reports.js';
import type { EventType } from './types/events.js';
import type { Store } from './types/options.js';
import { LEASE, Wake } from './wake.js';

export class Runtime {
  readonly clock: TimeSource;
  readonly link: Link;
  readonly loop: Loop;
  readonly listeners: Listeners;
  readonly jobs: Jobs;
  readonly instances: Instances;
  /** Calls the user's `onError`, and does not throw. */
  readonly report: (error: unknown) => void;
  readonly #coreOptions: object;
  readonly #wake: Wake;
  readonly #store?: Store;
  readonly #journal?: Journal;
  /** What `close` took from the core for the last write. */
  #lastChanges: Change[] = [];
  /** A store was loaded, and nothing has run since. */
  #dormant = false;
  #observer?: (report: Report) => void;
  #lastInLine: Promise<unknown> = Promise.resolve();

  /** It loads nothing yet, so that the default engine can take listeners and handlers at once. */
  constructor(load: Loader, options: unknown) {
    const { clock, now, handlers = [], onError, wasm, store, ...coreOptions } = engineOptions(options, 'options');
    const report = (error: unknown): void => {
      try {
        (onError ?? console.error)(error);
      } catch (failure) {
        console.error(failure);
      }
    };
    this.#coreOptions = coreOptions;
    this.report = report;
    this.#store = store;
    this.#journal = store && this.#journalOf(store);
    this.clock = timeSource(clock, now);
    this.#wake = new Wake(this.clock);
    this.link = new Link((name) => load(name, wasm?.[name]), this.clock);
    const receive = (json: string): void => this.#receive(this.link.reader.report(json));
    this.loop = new Loop(this.link, receive, report, () => this.#afterCall());
    this.listeners = new Listeners(this.link, report);
    this.jobs = new Jobs(this.link, this.loop, report, (delivery) => this.#offer(delivery));
    const afterWrite: AfterWrite = (action) => {
      if (this.#journal) this.#journal.flush().then(() => action(), action);
      else action();
    };
    this.instances = new Instances(this.link, this.loop, afterWrite);
    for (const [type, handler] of handlers) this.jobs.handle(type, handler);
  }

  async open(): Promise<void> {
    this.link.refuseIfClosed();
    if (this.link.isOpen) return;
    await this.link.open(this.#coreOptions, () => this.loop.wake(() => this.woken()));
    this.listeners.announce();
    this.jobs.announce();
    if (this.#store) await this.#load(this.#store);
  }

  /** Keeps deploys and restores in call order, though one may have to wait for a module and the next not. */
  inOrder<T>(attempt: () => T): Promise<T> {
    const result = this.#lastInLine.then(() => this.open()).then(() => this.link.withSandbox(attempt));
    this.#lastInLine = result.catch(() => {});
    return result;
  }

  /** For a host that keeps records beside the engine's. Unlike a listener it is never behind, and must not call back. */
  observe(types: EventType[], observer: (report: Report) => void): void {
    this.#observer = observer;
    this.listeners.add({ listener: () => {}, types });
  }

  woken(): void {
    this.link.core.clearAlarm();
    this.#wake.spend();
  }

  async idle(awaitsHandlers: boolean): Promise<void> {
    this.link.refuseIfClosed();
    if (this.#dormant) this.loop.command(() => {});
    await this.loop.idle(() => this.#journal?.busy === true || (awaitsHandlers && this.jobs.busy));
    if (this.link.refusal?.code === 'STORE_FAILED') this.link.refuseIfClosed();
  }

  async flush(): Promise<void> {
    await this.#journal?.flush();
  }

  restore(snapshot: string): void {
    this.loop.command((core) => {
      core.restore(snapshot);
      this.link.reconcileTime();
      this.instances.reconcile();
      this.jobs.abortAll();
    });
  }

  async close(timeout: number): Promise<string[]> {
    const wasOpen = this.link.isOpen;
    if (wasOpen && this.#store) this.#lastChanges = this.#changes();
    this.#stop();
    const [unfinished] = await Promise.all([this.jobs.drain(timeout), wasOpen && this.flush()]);
    return unfinished;
  }

  #stop(failure?: EngineError): void {
    this.link.close(failure);
    this.loop.close();
    this.listeners.clear();
    this.instances.close();
    this.jobs.abortAll();
  }

  /** Nothing runs yet, so that the caller can add listeners and handlers first. */
  async #load(store: Store): Promise<void> {
    let records: [string, string][];
    try {
      records = Array.from(await store.load());
    } catch (cause) {
      throw storeFailure('read', cause);
    }
    await this.link.withSandbox(() => this.link.call((core) => core.load(records)));
    this.link.reconcileTime();
    this.#dormant = records.length > 0;
    if (this.#dormant) this.#wake.forget();
    if (this.#dormant && !this.clock.set && !this.clock.wakeAt) this.loop.defer();
  }

  #changes(): Change[] {
    return this.link.core.changes(this.clock.set !== undefined) as Change[];
  }

  #journalOf(store: Store): Journal {
    return new Journal(store, {
      changes: () => (!this.link.isOpen ? this.#lastChanges.splice(0) : this.loop.behind ? undefined : this.#changes()),
      release: (deliveries) => {
        if (this.link.isOpen) this.loop.resume(() => deliveries.forEach((delivery) => this.loop.enqueue(delivery)));
      },
      rested: () => {
        this.#requestWake();
        this.loop.checkIdle();
      },
      failed: (error) => {
        this.#stop(error);
        this.report(error);
      },
    });
  }

  /** A handler starts only when the store knows of its job. */
  #offer(delivery: () => void): void {
    if (this.#journal) this.#journal.hold(delivery);
    else this.loop.enqueue(delivery);
  }

  #afterCall(): void {
    this.#dormant = false;
    this.#journal?.note();
    this.#requestWake();
  }

  /** With a store, the request outlives the engine, so it also covers work that an eviction would cut short. */
  #requestWake(): void {
    const { clock, link } = this;
    if (!clock.wakeAt || this.#dormant || (this.#store && !link.isOpen)) return;
    try {
      let time = (link.isOpen ? link.core.nextDue() : undefined) ?? Infinity;
      const isWriting = this.#journal?.busy === true;
      // The timer that the last wake-up was for has not fired, as far as the store knows.
      const needsLease = this.jobs.busy || (isWriting && !this.#wake.isKnown);
      if (this.#store && this.loop.unfinished) time = Math.min(time, clock.now());
      else if (this.#store && needsLease) time = Math.min(time, clock.now() + (clock.lease ?? LEASE));
      this.#wake.request(time === Infinity ? null : time, !isWriting);
    } catch (error) {
      this.report(error);
    }
  }

  /** State changes now; only the calls of listeners and handlers queue. */
  #receive(report: Report): void {
    const { events, jobs, cancelledJobs, outcomes } = report;
    this.#observer?.(report);
    const failure = this.jobs.takeFailure();
    for (const outcome of outcomes ?? []) {
      this.instances.end(outcome, failure && outcome.error?.message.includes(failure.message) ? failure : undefined);
    }
    if (events) this.loop.enqueue(() => events.forEach((event) => this.listeners.emit(event)));
    if (jobs) this.jobs.admit(jobs);
    // Last, because abort listeners run at once and may call the engine.
    if (cancelledJobs) this.jobs.cancel(cancelledJobs);
  }
}
