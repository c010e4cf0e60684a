// Runs the core after each command and delivers its reports in order, without ever holding the thread for long.
import type { Core, Link } from './link.js';
import type { Timer } from './platform.js';

/** How many steps the core may take before the rest is left to a later task. */
const BUDGET = 100_000;
/** A call from a listener or handler takes about as long as this many steps, and is charged as such. */
const CALL_COST = 25;

/** Tells listeners and handlers of one report. It does not throw. */
export type Delivery = () => void;

export class Loop {
  readonly #link: Link;
  readonly #receive: (address: number) => void;
  readonly #onError: (error: unknown) => void;
  readonly #afterCall: () => void;
  #queue: Delivery[] = [];
  /** How many deliveries the budget has paid for. The others wait for a later task. */
  #paid = 0;
  /** What is left for the present call. It is negative once it is spent. */
  #budget = 0;
  /** The budget that everything shares which runs without a call from the user. Only a new task refills it. */
  #allowance = BUDGET;
  #inCall = false;
  /** The last run of the core stopped at its budget. */
  #unfinished = false;
  /** The core holds work that no caller asked for, such as that of a loaded store. */
  #hasInheritedWork = false;
  #lastRunTime = NaN;
  #ranOnlyForCaller = false;
  #timer?: Timer;
  readonly #waiters = new Set<() => void>();

  constructor(
    link: Link,
    receive: (address: number) => void,
    onError: (error: unknown) => void,
    afterCall: () => void,
  ) {
    this.#link = link;
    this.#receive = receive;
    this.#onError = onError;
    this.#afterCall = afterCall;
  }

  /** A later task will go on. */
  get unfinished(): boolean {
    return this.#timer !== undefined;
  }

  /** Listeners have yet to hear of what has happened. */
  get behind(): boolean {
    return this.#queue.length > 0;
  }

  /** The last run did what its command set off and nothing else: it found no work left over, and no timer due. */
  get ranOnlyForCaller(): boolean {
    return this.#ranOnlyForCaller;
  }

  /** Says that the state has been replaced, so that the next run is not the work of whoever happens to call. */
  inheritWork(): void {
    this.#hasInheritedWork = true;
  }

  /** Does the action, and then runs the core. Only the outermost call delivers, so listeners see events in order. */
  command<T>(action: (core: Core) => T): T {
    if (!this.#inCall) return this.#outermost(BUDGET, () => this.#step(action));
    this.#budget -= CALL_COST;
    return this.#step(action);
  }

  /**
   * A command that a promise sets off. These share one budget, because a chain of resolved promises with a budget each
   * would never let a task run.
   */
  resume(action: () => void): void {
    this.resumeCommands(() => this.#step(action));
  }

  /** As `resume`, for an action that changes the core only through `command`, so that no further run is needed. */
  resumeCommands(action: () => void): void {
    try {
      this.#outermost(this.#allowance, () => {
        action();
        if (this.#budget > 0) this.#paid = this.#queue.length;
      });
    } catch (error) {
      this.#onError(error);
    }
    this.#allowance = Math.max(0, this.#budget);
  }

  /** A command that a timer sets off. That is a new task, so the shared budget is refilled. */
  wake(action: () => void): void {
    this.#allowance = BUDGET;
    this.resume(action);
  }

  enqueue(delivery: Delivery): void {
    // Most queues get one delivery, and a push to an empty array makes room for seventeen.
    if (this.#queue.length === 0) this.#queue = [delivery];
    else this.#queue.push(delivery);
  }

  /** Resolves when there is nothing to run or deliver, and `isBusy` is false. */
  idle(isBusy: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (this.#link.isOpen && (this.#inCall || this.#timer !== undefined || isBusy())) return;
        this.#waiters.delete(check);
        resolve();
      };
      this.#waiters.add(check);
      check();
    });
  }

  /** Call this once the link is closed. */
  close(): void {
    this.#queue = [];
    this.#paid = 0;
    this.#unfinished = false;
    this.#rest();
  }

  #outermost<T>(budget: number, action: () => T): T {
    this.#inCall = true;
    this.#budget = budget;
    try {
      return action();
    } finally {
      let delivered = 0;
      while (delivered < this.#paid) this.#queue[delivered++]?.();
      if (delivered > 0) this.#queue = delivered < this.#queue.length ? this.#queue.slice(delivered) : [];
      this.#paid = 0;
      this.#inCall = false;
      this.#rest();
    }
  }

  #step<T>(action: (core: Core) => T): T {
    const result = this.#link.call(action);
    // An abort listener may have closed the engine.
    if (!this.#link.isOpen) return result;
    const { core, time } = this.#link;
    const isTimerDue = time !== this.#lastRunTime && (core.nextDue() ?? Infinity) <= time;
    this.#ranOnlyForCaller = !this.#unfinished && !this.#hasInheritedWork && !isTimerDue;
    this.#hasInheritedWork = false;
    this.#lastRunTime = time;

    const budget = Math.max(0, this.#budget);
    this.#budget = core.run(budget);
    this.#unfinished = this.#budget < 0;
    const address = core.report();
    if (address !== 0) this.#receive(address);
    if (budget > 0) this.#paid = this.#queue.length;
    return result;
  }

  /** Goes on in a later task. */
  defer(): void {
    this.#timer ??= this.#link.timers.set(() => {
      this.#timer = undefined;
      this.wake(() => {});
    }, 0);
  }

  checkIdle(): void {
    if (this.#timer !== undefined || this.#waiters.size === 0) return;
    for (const check of this.#waiters) check();
  }

  /** Holds a timer for exactly as long as there is work. */
  #rest(): void {
    if (this.#unfinished || this.behind) {
      this.defer();
    } else if (this.#timer !== undefined) {
      this.#link.timers.clear(this.#timer);
      this.#timer = undefined;
    }
    this.#afterCall();
    this.checkIdle();
  }
}
