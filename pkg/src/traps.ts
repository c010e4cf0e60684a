// Stands between the package and a core, so that no exception of WebAssembly or of the glue reaches a caller raw.
import { EngineError } from './errors.js';
import type { Timer, Timers } from './platform.js';

type Method = (this: object, ...args: unknown[]) => unknown;

/** Stops the engine, and gives the error to throw. It may be called more than once. */
export type OnTrap = (cause: unknown) => EngineError;

/**
 * Gives an object with the methods of the core, which turns the core's refusals into `EngineError`s. Any other
 * exception has cut the core short in the middle of its work, so the core is never called again.
 */
export function guard<Core extends object>(core: Core, onTrap: OnTrap): Core {
  // This is noted before anything is called, because after a stack overflow there may be no room for a call.
  let trap: { cause: unknown } | undefined;
  const guarded: Record<string, unknown> = {};
  const methods = Object.getPrototypeOf(core) as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(methods)) {
    const method = methods[name]!;
    guarded[name] = (...args: unknown[]): unknown => {
      if (trap) throw onTrap(trap.cause);
      try {
        return method.apply(core, args);
      } catch (thrown) {
        if (!(thrown as Partial<EngineError> | undefined)?.diagnostics) trap = { cause: thrown };
        throw trap ? onTrap(trap.cause) : refusalOf(thrown);
      }
    };
  }
  return { ...guarded } as unknown as Core;
}

/** The core refuses a call by throwing a plain object, which always has `diagnostics`. */
export function refusalOf(thrown: unknown): EngineError {
  const { code, message, diagnostics, details } = thrown as EngineError;
  return new EngineError(code, message, { diagnostics, details });
}

/** The timer functions that the core's alarm uses. They let the package clear the alarm without calling the core. */
export class AlarmTimers {
  readonly #timers: Timers;
  readonly #onTrap: OnTrap;
  #latest?: Timer;

  constructor(timers: Timers, onTrap: OnTrap) {
    this.#timers = timers;
    this.#onTrap = onTrap;
  }

  readonly setTimeout = (ring: () => void, delay: number): Timer => {
    this.#latest = this.#timers.set(() => {
      try {
        ring();
      } catch (cause) {
        this.#onTrap(cause);
      }
    }, delay);
    return this.#latest;
  };

  readonly clearTimeout = (timer: Timer): void => this.#timers.clear(timer);

  clear(): void {
    this.#timers.clear(this.#latest);
  }
}
