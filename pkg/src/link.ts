// The way to one engine's core: it loads the core, lends it the sandbox and the time, and translates its errors.
import type { TimeSource } from './clock.js';
import { EngineError, type ErrorCode } from './errors.js';
import { instantiate, type Core } from './generated/glue.js';
import { loadFailure, type ModuleName } from './modules.js';
import { Sandbox } from './sandbox.js';
import type { Limits } from './types/options.js';
import type { Diagnostic } from './types/values.js';
import { encode } from './variables.js';

export type { Core };

const sandboxes = new WeakMap<WebAssembly.Module, Sandbox>();

export class Link {
  readonly #load: (name: ModuleName) => Promise<WebAssembly.Module>;
  readonly #clock: TimeSource;
  #loaded?: { core: Core; limits: Limits };
  #sandbox?: Sandbox;
  #time = 0;
  #closed = false;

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

  async open(options: object): Promise<void> {
    const module = await this.#load('engine');
    const host = {
      hasSandbox: () => this.#sandbox !== undefined,
      answer: (request: Uint8Array, fuel: number) => this.#sandbox?.answer(request, fuel >>> 0),
      entropy: () => Number(crypto.getRandomValues(new BigUint64Array(1))[0]! >> 11n),
    };
    try {
      const core = new (instantiate(module).Core)(options, host);
      this.#loaded = { core, limits: core.limits() as Limits };
    } catch (cause) {
      throw loadFailure('engine', cause);
    }
  }

  /** The core has a WebAssembly instance to itself, so dropping it frees all of its memory. */
  close(): void {
    this.#closed = true;
    this.#loaded = this.#sandbox = undefined;
  }

  refuseIfClosed(): void {
    if (this.#closed) throw closed();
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

  encode(variables: unknown): string | undefined {
    return encode(variables, this.limits);
  }

  #refuse(): never {
    this.refuseIfClosed();
    throw new EngineError('NOT_FOUND', 'nothing is deployed yet: await deploy() first');
  }
}

export function closed(): EngineError {
  return new EngineError('CLOSED', 'the engine is closed');
}

function isRefusal(thrown: unknown): thrown is { code: ErrorCode; message: string; diagnostics: Diagnostic[] } {
  return !(thrown instanceof Error) && 'diagnostics' in Object(thrown);
}
