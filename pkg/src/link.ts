// The way to one engine's core: it loads the core, lends it the sandbox and the time, and lets go of it at the end.
import { mismatch } from './check.js';
import { DURATION, type TimeSource } from './clock.js';
import { EngineError, messageOf } from './errors.js';
import { lastingView } from './events.js';
import { instantiate, type Core } from './generated/glue.js';
import { Ids } from './ids.js';
import { loadFailure, type ModuleName } from './modules.js';
import type { Platform, Timers } from './platform.js';
import { ReportReader } from './reports.js';
import { lend, Sandbox } from './sandbox.js';
import { AlarmTimers, guard } from './traps.js';
import type { Limits } from './types/options.js';
import type { Duration } from './types/values.js';
import type { Wait } from './types/work.js';
import { encode } from './variables.js';

export type { Core };

const sandboxes = new WeakMap<WebAssembly.Module, Sandbox>();

export class Link {
  readonly ids = new Ids(() => this.core.idPrefix());
  readonly reader = new ReportReader(this.ids);
  readonly timers: Timers;
  readonly #platform: Platform;
  readonly #load: (name: ModuleName) => Promise<WebAssembly.Module>;
  readonly #clock: TimeSource;
  readonly #onFailure: (failure: EngineError) => void;
  readonly #alarmTimers: AlarmTimers;
  #loaded?: { core: Core; limits: Limits };
  #sandbox?: Sandbox;
  #time = 0;
  #isClosed = false;
  #failure?: EngineError;

  /** `onFailure` is told when the core has trapped. It may be told twice. */
  constructor(
    load: (name: ModuleName) => Promise<WebAssembly.Module>,
    clock: TimeSource,
    onFailure: (failure: EngineError) => void,
    platform: Platform,
  ) {
    this.timers = platform.newTimers();
    this.#platform = platform;
    this.#alarmTimers = new AlarmTimers(this.timers, (cause) => this.#trapped(cause));
    this.#onFailure = onFailure;
    this.#load = load;
    this.#clock = clock;
  }

  get isOpen(): boolean {
    return this.#loaded !== undefined;
  }

  /** Its methods throw nothing but `EngineError`s. */
  get core(): Core {
    return (this.#loaded ?? this.#refuse()).core;
  }

  get limits(): Limits {
    return (this.#loaded ?? this.#refuse()).limits;
  }

  /** The time that the core was last given. */
  get time(): number {
    return this.#time;
  }

  async open(options: object, wake: () => void): Promise<void> {
    const module = await this.#load('engine');
    const host = {
      ...lend(() => this.#sandbox),
      entropy: () => Number(crypto.getRandomValues(new BigUint64Array(1))[0]! >> 11n),
      wake,
    };
    try {
      const core = this.#platform.openCore?.(module, options, host) ?? this.#ownCore(module, options, host);
      if (this.#clock.isSystem) core.enableAlarm(host);
      // An engine that is never closed must not keep a memory alive that it only shares.
      const passingView = (): Float64Array => new Float64Array((this.core.memory() as WebAssembly.Memory).buffer);
      const view = this.#platform.openCore ? passingView : lastingView(core.memory() as WebAssembly.Memory);
      this.reader.open({ view, values: () => this.core.reportedValues() });
      this.#loaded = { core: guard(core, (cause) => this.#trapped(cause)), limits: core.limits() as Limits };
    } catch (cause) {
      throw loadFailure('engine', cause);
    }
  }

  /** Dropping a core that has a WebAssembly instance to itself frees all of its memory. */
  close(failure?: EngineError): void {
    if (this.#isClosed) return;
    if (this.#clock.isSystem && failure?.code !== 'ENGINE_FAILED') this.#loaded?.core.clearAlarm();
    this.#isClosed = true;
    this.#failure ??= failure;
    this.#alarmTimers.clear();
    this.reader.clear();
    this.#loaded = this.#sandbox = undefined;
  }

  /** What stopped the engine, unless that was `close`. */
  get failure(): EngineError | undefined {
    return this.#failure;
  }

  /** Why every call is refused from now on. */
  get refusal(): EngineError | undefined {
    if (!this.#isClosed) return undefined;
    return this.#failure ?? new EngineError('CLOSED', 'the engine is closed');
  }

  refuseIfClosed(): void {
    if (this.#isClosed) throw this.refusal!;
  }

  /** Calls the core at the clock's present time. */
  call<T>(action: (core: Core) => T): T {
    const now = this.#clock.now();
    const core = this.core;
    if (now !== this.#time) this.#setTime(now);
    return action(core);
  }

  /** How long a duration lasts if it begins now. */
  milliseconds(duration: Duration, name: string): number {
    const length = typeof duration === 'number' ? duration : this.call((core) => core.measure(duration));
    if (length === undefined || length < 0) throw mismatch(name, DURATION, duration);
    return Math.min(Math.round(length), Number.MAX_SAFE_INTEGER);
  }

  /** A restore or load sets the core's ids, and its time, which a manual clock follows and any other overrules. */
  reconcile(): void {
    this.ids.forget();
    this.#clock.set?.(this.core.now());
    this.#setTime(this.#clock.now());
  }

  /** Only the core can tell whether the sandbox is needed, and it says so by refusing. */
  async withSandbox<T>(attempt: () => T): Promise<T> {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof EngineError && error.code === 'LOAD_FAILED')) throw error;
    }
    const module = await this.#load('sandbox');
    this.refuseIfClosed();
    this.#sandbox = sandboxes.get(module) ?? new Sandbox(module);
    sandboxes.set(module, this.#sandbox);
    return attempt();
  }

  waiting(filter: object): Wait[] {
    return this.reader.waits(this.call((core) => core.waiting(filter)));
  }

  encode(variables: unknown): string | undefined {
    return encode(variables, this.limits);
  }

  #ownCore(module: WebAssembly.Module, options: object, host: object): Core {
    const { Core } = (instantiate as (module: object, timers: object) => ReturnType<typeof instantiate>)(
      module,
      this.#alarmTimers,
    );
    return new Core(options, host);
  }

  #setTime(now: number): void {
    this.#time = now;
    this.core.setTime(now);
  }

  #trapped(cause: unknown): EngineError {
    if (this.#isClosed) return this.refusal!;
    const message = `the engine has stopped, because engine.wasm failed: ${messageOf(cause)}`;
    this.#failure ??= new EngineError('ENGINE_FAILED', message, { cause });
    const failure = this.#failure;
    // After a stack overflow there may be too little room to stop the engine, so that is done again on a new stack.
    queueMicrotask(() => this.#onFailure(failure));
    this.#onFailure(failure);
    return failure;
  }

  #refuse(): never {
    this.refuseIfClosed();
    throw new EngineError('NOT_FOUND', 'nothing is deployed yet: await deploy() first');
  }
}
