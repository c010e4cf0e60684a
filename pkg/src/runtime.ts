// Wires together the parts of one engine, and routes the core's reports to them.
import { engineOptions } from './arguments.js';
import { timeSource, type TimeSource } from './clock.js';
import { captureShared, type Context } from './context.js';
import { EngineError } from './errors.js';
import { checkStore, History, type HistoryReader } from './history/history.js';
import { Instances, type AfterWrite } from './instances.js';
import { Jobs } from './jobs.js';
import { Journal, storeFailure, type Change } from './journal.js';
import { Link } from './link.js';
import { Listeners } from './listeners.js';
import { Loop } from './loop.js';
import type { Loader } from './modules.js';
import { guarded } from './on-error.js';
import type { Platform } from './platform.js';
import { isTrace, type Probe } from './probe.js';
import type { Report } from './reports.js';
import { refusalOf } from './traps.js';
import type { EventType } from './types/events.js';
import type { Store, StoreSession } from './types/options.js';
import { LEASE, Wake } from './wake.js';

export class Runtime {
  readonly clock: TimeSource;
  readonly link: Link;
  readonly loop: Loop;
  readonly listeners: Listeners;
  readonly jobs: Jobs;
  readonly instances: Instances;
  readonly history?: History;
  /** Calls the user's `onError`, and does not throw. */
  readonly report: (error: unknown) => void;
  /** The context of `createEngine`. */
  readonly #context: Context;
  readonly #coreOptions: object;
  readonly #wake: Wake;
  readonly #store?: Store;
  readonly #journal?: Journal;
  readonly #probe?: Probe;
  /** They delete the records of traces that an earlier engine had, if this one has no telemetry. */
  #staleTraces: Change[] = [];
  /** What `close` took from the core for the last write. */
  #lastChanges: Change[] = [];
  /** A store has been loaded, and nothing has run since. */
  #dormant = false;
  #isLoading = false;
  /** Gives the unfinished jobs, once the last write has been made. */
  #closing?: Promise<string[]>;
  #hasFailed = false;
  #observer?: (report: Report) => void;
  #lastInLine: Promise<unknown> = Promise.resolve();

  /** It loads nothing yet, so that the default engine can take listeners and handlers at once. */
  constructor(load: Loader, options: unknown, platform: Platform) {
    const { captureContext } = platform;
    const {
      clock,
      now,
      handlers = [],
      onError,
      wasm,
      store,
      history,
      telemetry,
      ...coreOptions
    } = engineOptions(options, 'options');
    if (history) checkStore(store, history);
    const report = guarded(onError, () => this.link.failure);
    this.#context = captureShared(captureContext);
    this.#coreOptions = coreOptions;
    this.report = report;
    this.#store = store && this.#bind(store);
    this.#journal = this.#store && this.#journalOf(this.#store);
    this.clock = timeSource(clock, now);
    this.#wake = new Wake(this.clock);
    this.link = new Link(
      (name) => load(name, wasm?.[name]),
      this.clock,
      (failure) => this.#fail(failure),
      platform,
    );
    const receive = (address: number): void => this.#receive(this.link.reader.report(address));
    this.loop = new Loop(this.link, receive, report, () => this.#afterCall());
    this.listeners = new Listeners(this.link, report);
    this.#probe = telemetry?.attach(this.link, report);
    if (this.#probe) this.listeners.add({ listener: () => {}, types: this.#probe.eventTypes });
    this.jobs = new Jobs(this.link, this.loop, {
      clock: this.clock,
      captureContext,
      engineContext: this.#context,
      deliver: (delivery) => this.#offer(delivery),
      onError: report,
      probe: this.#probe,
    });
    const afterWrite: AfterWrite = (action) => {
      if (this.#journal) this.#journal.flush().then(() => action(), action);
      else action();
    };
    this.instances = new Instances(this.link, this.loop, afterWrite);
    this.history =
      history &&
      new History(history, {
        link: this.link,
        clock: this.clock,
        store: this.#store as HistoryReader | undefined,
        flush: () => this.flush(),
        rested: () => this.#rested(),
        onError: report,
      });
    // The core builds only the events that something listens to.
    if (history) this.listeners.add({ listener: () => {} });
    for (const registration of handlers) this.jobs.handle(registration);
  }

  async open(): Promise<void> {
    this.link.refuseIfClosed();
    if (this.link.isOpen) return;
    await this.link.open(this.#coreOptions, () => this.loop.wake(() => this.woken()));
    this.listeners.announce();
    this.jobs.handlers.open();
    this.history?.open();
    if (!this.#store) return this.#probe?.stateReplaced([]);
    try {
      await this.#load(this.#store);
    } catch (error) {
      // The store may hold a lock, and the caller gets no engine to close.
      this.#stop(error as EngineError);
      await this.#journal?.close().catch(this.report);
      throw error;
    }
  }

  /** Keeps deploys and restores in call order, though one may have to wait for a module and the next not. */
  inOrder<T>(attempt: () => T): Promise<T> {
    const result = this.#lastInLine.then(() => this.open()).then(() => this.link.withSandbox(attempt));
    this.#lastInLine = result.catch(() => {});
    return result;
  }

  /**
   * Lets a host keep records beside the engine's. Unlike a listener, the observer sees each report at once, and must not
   * call the engine.
   */
  observe(types: EventType[] | undefined, observer: (report: Report) => void): void {
    this.#observer = observer;
    this.listeners.add({ listener: () => {}, types });
  }

  /** Call this within a command, when a wake-up has come. */
  woken(): void {
    this.link.core.clearAlarm();
    this.#wake.spend();
    this.jobs.checkDeadlines();
  }

  async idle(awaitsHandlers: boolean): Promise<void> {
    this.link.refuseIfClosed();
    if (this.#dormant) this.loop.command(() => {});
    this.#renewTimers();
    const isWriting = (): boolean => this.#journal?.busy === true || this.history?.expiry?.busy === true;
    await this.loop.idle(() => isWriting() || (awaitsHandlers && this.jobs.busy));
    if (this.link.failure) throw this.link.failure;
  }

  async flush(): Promise<void> {
    await this.#journal?.flush();
  }

  /** An earlier engine may have kept one, although this one does not. */
  async storesHistoryOf(instanceId: string): Promise<boolean> {
    try {
      return (await this.#store?.readHistory?.(instanceId)) !== undefined;
    } catch (cause) {
      throw storeFailure('read', cause);
    }
  }

  restore(snapshot: string): void {
    this.loop.command((core) => {
      const replace = (): void => {
        core.restore(snapshot);
        this.link.reconcile();
      };
      if (this.history) this.history.aroundRestore(replace);
      else replace();
      this.#probe?.stateReplaced([]);
      this.listeners.lastSeq = 0;
      this.loop.inheritWork();
      this.instances.reconcile();
      this.jobs.abortAll();
    });
  }

  /** Without a timeout, handlers get no time and the store gets all that it needs. */
  close(timeout?: number): Promise<string[]> {
    return this.#shutDown(() => this.jobs.running.awaitReturn(timeout ?? 0, 'await'), timeout);
  }

  async drain(timeout?: number): Promise<string[]> {
    this.jobs.stopStarting();
    // A handler that was aborted earlier is not waited for, because its result would be ignored.
    const unfinished = await this.jobs.running.awaitReturn(timeout ?? Infinity, 'ignore');
    // The last results may have found the budget spent. Their tokens move, and the listeners hear of it.
    if (this.loop.unfinished) this.loop.wake(() => {});
    const { failure } = this.link;
    const result = await this.#shutDown(() => Promise.resolve(unfinished), timeout);
    if (failure) throw failure;
    return result;
  }

  /** Stops the engine without a last write, for a host that has no more use for it. `onError` is not told. */
  abandon(reason: EngineError): void {
    this.#stop(reason);
    this.#journal?.close().catch(this.report);
  }

  /** Only the first call stops the engine, but a later one may still set the store a time limit. */
  async #shutDown(unfinishedJobs: () => Promise<string[]>, timeout?: number): Promise<string[]> {
    this.#closing ??= this.#stopAndWrite(unfinishedJobs);
    const [written, closed] = await Promise.allSettled([this.#closing, this.#journal?.close(timeout)]);
    if (written.status === 'rejected') throw written.reason;
    // After a failure, `onError` has been told if the store cannot be closed.
    if (closed.status === 'rejected' && !this.link.failure) throw closed.reason;
    return written.value;
  }

  async #stopAndWrite(unfinishedJobs: () => Promise<string[]>): Promise<string[]> {
    const wasOpen = this.link.isOpen;
    if (wasOpen && this.#store) this.#lastChanges = this.#changes();
    this.#stop();
    const [unfinished] = await Promise.all([unfinishedJobs(), wasOpen && this.flush()]);
    return unfinished;
  }

  /** The core has trapped, or a write has failed. */
  #fail(failure: EngineError): void {
    this.#stop(failure);
    // While the store is being loaded, `createEngine` rejects with the failure instead.
    if (this.#isLoading) return;
    if (!this.#hasFailed) void this.#journal?.close().catch(this.report);
    this.#hasFailed = true;
    this.report(failure);
  }

  /** After a failure nothing more is written. */
  #stop(failure?: EngineError): void {
    if (failure) this.#journal?.stop(failure);
    this.history?.expiry?.close();
    this.#probe?.stop();
    this.link.close(failure);
    this.loop.close();
    this.listeners.clear();
    this.instances.close();
    this.jobs.abortAll();
  }

  /** Nothing runs yet, so that the caller can add listeners and handlers first. */
  async #load(store: Store): Promise<void> {
    this.#isLoading = true;
    let records: [string, string][];
    try {
      records = Array.from(await store.load());
    } catch (cause) {
      // A store can check some of its options only now that it has a session.
      if (cause instanceof EngineError && cause.details?.option !== undefined) throw cause;
      throw storeFailure('read', cause);
    }
    const traces = records.filter(isTrace);
    if (traces.length > 0) records = records.filter((record) => !isTrace(record));
    const setAside = await this.link.withSandbox(() => this.link.call<unknown[]>((core) => core.load(records)));
    for (const refusal of setAside) this.report(refusalOf(refusal));
    this.link.reconcile();
    if (this.#probe) this.#probe.stateReplaced(traces);
    else this.#staleTraces = traces.map(([key]) => [key, null]);
    this.#isLoading = false;
    this.#dormant = records.length > 0;
    if (!this.#dormant) return;
    this.loop.inheritWork();
    this.#wake.forget();
    if (this.clock.isSystem) this.loop.defer();
    this.#renewTimers();
  }

  #changes(): Change[] {
    const changes = this.link.core.changes(this.clock.set !== undefined) as Change[];
    // An engine that has changed nothing must not write, because it may not be the store's owner.
    if (changes.length === 0) return changes;
    return changes.concat(this.#probe?.changes() ?? this.#staleTraces.splice(0));
  }

  /** Gives a store that passes this engine's session to each call. */
  #bind(store: Store): Store {
    const lastSeq = (): number => this.#journal!.seq;
    const session: StoreSession = {
      get seq() {
        return lastSeq();
      },
      catchUp: () => this.#journal!.take(),
      history: () => this.history?.currentWrite(),
      stop: (cause) => this.#fail(storeFailure('written', cause)),
      milliseconds: (duration, name) => this.link.milliseconds(duration, name),
    };
    return {
      load: () => store.load(session),
      // A write holds the changes of many callers, so it must not run in the context of one of them.
      write: (changes) => {
        const write = (): void | Promise<void> => this.#context(() => store.write(changes, session));
        const written = this.#probe ? this.#probe.write(changes, write) : write();
        const { history } = this;
        return history ? Promise.resolve(written).then(() => history.written()) : written;
      },
      close: () => store.close?.(session),
      findHistory: (query) => store.findHistory!(query, session),
      readHistory: (instanceId) => store.readHistory?.(instanceId, session),
      oldestHistory: (limit) => store.oldestHistory!(limit, session),
    };
  }

  #journalOf(store: Store): Journal {
    return new Journal(store, {
      changes: () => {
        if (this.link.isOpen && this.loop.behind) return undefined;
        this.history?.take();
        return this.link.isOpen ? this.#changes() : this.#lastChanges.splice(0);
      },
      hasHistory: () => this.history?.needsWrite === true,
      lastSeq: () => this.listeners.lastSeq,
      release: (deliveries) => {
        if (!this.link.isOpen) return;
        this.loop.resume(() => {
          for (const delivery of deliveries) this.loop.enqueue(delivery);
        });
      },
      caughtUp: () => this.#rested(),
      failed: (failure) => this.#fail(failure),
    });
  }

  #rested(): void {
    this.#requestWake();
    this.loop.checkIdle();
  }

  /** A handler starts only when the store knows of its job. */
  #offer(delivery: () => void): void {
    if (this.#journal) this.#journal.hold(delivery);
    else this.loop.enqueue(delivery);
  }

  #afterCall(): void {
    this.#dormant = false;
    this.#journal?.note();
    this.history?.expiry?.check();
    this.#requestWake();
    this.#renewTimers();
  }

  #renewTimers(): void {
    try {
      if (this.link.isOpen) this.link.timers.renew();
    } catch (failure) {
      this.#fail(failure as EngineError);
      throw failure;
    }
  }

  /** With a store, the request outlives the engine, so it also covers work that an eviction would cut short. */
  #requestWake(): void {
    const { clock, link } = this;
    if (!clock.wakeAt || this.#dormant || (this.#store && !link.isOpen)) return;
    try {
      let time = link.isOpen ? Math.min(link.core.nextDue() ?? Infinity, this.jobs.nextDeadline) : Infinity;
      if (link.isOpen) time = Math.min(time, this.history?.expiry?.nextWake ?? Infinity);
      const isWriting = this.#journal?.busy === true;
      // Until the write ends, the store still holds the timer that the last wake-up fired.
      const mayRepeatTimer = isWriting && !this.#wake.isKnown;
      const needsLease = this.jobs.busy || this.jobs.someWithheld || mayRepeatTimer;
      if (this.#store && this.loop.unfinished) time = Math.min(time, clock.now());
      else if (this.#store && needsLease) time = Math.min(time, clock.now() + (clock.lease ?? LEASE));
      this.#wake.request(time === Infinity ? null : time, !isWriting);
    } catch (error) {
      this.report(error);
    }
  }

  /** The state changes at once. Only the calls of listeners and handlers are queued. */
  #receive(report: Report): void {
    const { events, jobs, cancelledJobs, outcomes } = report;
    this.history?.note(report);
    this.#observer?.(report);
    if (events) this.#probe?.note(events, this.loop.ranOnlyForCaller);
    const failure = this.jobs.takeFailure();
    if (outcomes) {
      for (const outcome of outcomes) {
        const isCause = failure !== undefined && outcome.error?.details?.jobId === failure.jobId;
        this.instances.end(outcome, isCause ? { cause: failure.cause } : undefined);
      }
    }
    if (events) this.loop.enqueue(() => this.listeners.emitAll(events));
    if (jobs) this.jobs.admit(jobs);
    // This comes last, because abort listeners run at once and may call the engine.
    if (cancelledJobs) this.jobs.cancel(cancelledJobs);
  }
}
