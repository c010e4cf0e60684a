// What an engine needs of the host that it runs on, where hosts differ.
import { presentContext, type CaptureContext } from './context.js';
import type { Core } from './generated/glue.js';

/** What `Timers.set` gives. Only the same `Timers` can read it. */
export type Timer = unknown;

/** The timers of one engine. */
export interface Timers {
  /** The host drops a timer when the request that set it ends. */
  readonly endWithRequest: boolean;
  set(action: () => void, delay: number): Timer;
  clear(timer: Timer): void;
  /** Is called whenever the engine is used. It throws an `EngineError` if the host cannot keep the timers. */
  renew(): void;
}

export interface Platform {
  captureContext: CaptureContext;
  newTimers(): Timers;
  /** Without it, each core gets a WebAssembly instance of its own. */
  openCore?(module: WebAssembly.Module, options: object, host: object): Core;
}

const plainTimers: Timers = {
  endWithRequest: false,
  set: (action, delay) => setTimeout(action, delay),
  clear: (timer) => clearTimeout(timer as number | undefined),
  renew() {},
};

export const plainPlatform: Platform = { captureContext: () => presentContext, newTimers: () => plainTimers };
