// The way to one engine's core: it loads the core, lends it the sandbox and the time, and translates its errors.
import { mismatch } from './check.js';
import { DURATION, type TimeSource } from './clock.js';
import { EngineError } from './errors.js';
import { instantiate, type Core } from './generated/glue.js';
import { loadFailure, type ModuleName } from './modules.js';
import { ReportReader } from './reports.js';
import { Sandbox } from './sandbox.js';
import type { Limits } from './types/options.js';
import type { Duration } from './types/values.js';
import type { Wait } from './types/work.js';
import { encode } from './variables.js';

export type { Core };

const sandboxes = new WeakMap<WebAssembly.Module, Sandbox>();

export class Link {
  readonly reader = new ReportReader();
  readonly #load: (name: ModuleName) => Promise<WebAssembly.Module>;
  readonly #clock: TimeSource;
  #loaded?: { core: Core; limits: Limits };
  #sandbox?: Sandbox;
  #time = 0;

  /** Why every call is refused from now on. */
  #refusal?: () => EngineError;

  constructor(load: (name: ModuleName) => Promise<WebAssembly.Module>, clock: TimeSource) {
    this.#load = load;
    this.#clock = clock;
  }

  get isOpen(): boolean {
    return this.#loaded !== undefined;
  }

  get core(): Core {
    return (this.#loaded ?? this.#refuse()).core;
  }

  get limits(): Limits {
    return (this.#loaded ?? this.#refuse()).limits;
  }

  async open(options: object, wake: () => void): Promise<void> {
    const module = await this.#load('engine');
    let reply: Uint8Array;
    const host = {
      hasSandbox: () => this.#sandbox !== undefined,
      answer: (request: Uint8Array, fuel: number, room: Uint8Array) => {
        reply = this.#sandbox!.answer(request, fuel >>> 0);
        if (reply.length <= room.length) room.set(reply);
        return reply.length;
      },
      copyReply: (room: Uint8Array) => room.set(reply),
      entropy: () => Number(crypto.getRandomValues(new BigUint64Array(1))[0]! >> 11n),
      wake,
    };
    try {
      const core = new (instantiate(module).Core)(options, host);
      if (!this.#clock.set && !this.#clock.wakeAt) core.enableAlarm(host);
      this.#loaded = { core, limits: core.limits() as Limits };
    } catch (cause) {
      throw loadFailure('engine', cause);
    }
  }

  /** The core has a WebAssembly instance to itself, so dropping it frees all of its memory. */
  close(failure?: EngineError): void {
    this.#refusal ??= () => failure ?? new EngineError('CLOSED', 'the engine is closed');
    this.#loaded?.core.clearAlarm();
    this.reader.clear();
    this.#loaded = this.#sandbox = undefined;
  }

  get refusal(): EngineError | undefined {
    return this.#refusal?.();
  }

  refuseIfClosed(): void {
    if (this.#refusal) throw this.#refusal();
  }

  /** Calls the core at the clock's present time. */
  call<T>(action: (core: Core) => T): T {
    const now = this.#clock.now();
    const core = this.core;
    if (now !== this.#time) core.setTime((this.#time = now));
    try {
      return action(core);
    } catch (thrown) {
      throw isRefusal(thrown) ? new EngineError(thrown.code, thrown.message, thrown) : thrown;
    }
  }

  /** How long a duration lasts if it begins now. */
  milliseconds(duration: Duration, name: string): number {
    const length = typeof duration === 'number' ? duration : this.call((core) => core.measure(duration));
    if (length === undefined || length < 0) throw mismatch(name, DURATION, duration);
    return Math.min(Math.round(length), Number.MAX_SAFE_INTEGER);
  }

  /** A restore sets the core's time, which a manual clock follows and any other overrules. */
  reconcileTime(): void {
    this.#clock.set?.(this.core.now());
    this.core.setTime((this.#time = this.#clock.now()));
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

  #refuse(): never {
    this.refuseIfClosed();
    throw new EngineError('NOT_FOUND', 'nothing is deployed yet: await deploy() first');
  }
}

/** The core refuses a call by throwing a plain object. */
function isRefusal(thrown: unknown): thrown is Pick<EngineError, 'code' | 'message' | 'diagnostics' | 'details'> {
  return !(thrown instanceof Error) && 'diagnostics' in Object(thrown);
}
