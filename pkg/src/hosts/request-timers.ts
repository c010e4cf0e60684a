// A Worker's `setTimeout` ends with the request that called it, while an engine may be shared by many requests.
import { EngineError } from '../errors.js';
import type { Timer, Timers } from '../platform.js';

interface Pending {
  action: () => void;
  due: number;
  /** The host's timer in the request that used the engine last. */
  id?: ReturnType<typeof setTimeout>;
}

const OUTSIDE_A_REQUEST =
  'the engine has stopped, because a Worker can set a timer only during a request. For a model with a timer start, ' +
  "and for instances that outlive their request, use DurableEngine from 'bpmn-wasm/cloudflare'";

/**
 * Sets the timers again in each request that uses the engine. A request can clear only its own, so every request that
 * is still waiting keeps one, and the first to ring does the work.
 */
export class RequestTimers implements Timers {
  readonly endWithRequest = true;
  readonly #pending = new Set<Pending>();

  /** The next `renew` sets the host's timer. Here a refusal could be thrown through the core. */
  set(action: () => void, delay: number): Timer {
    const timer: Pending = { action, due: Date.now() + delay };
    this.#pending.add(timer);
    return timer;
  }

  clear(timer: Timer): void {
    const pending = timer as Pending;
    if (this.#pending.delete(pending) && pending.id !== undefined) clearTimeout(pending.id);
  }

  renew(): void {
    try {
      for (const timer of this.#pending) {
        if (timer.id !== undefined) clearTimeout(timer.id);
        timer.id = setTimeout(() => this.#ring(timer), Math.max(0, timer.due - Date.now()));
      }
    } catch (cause) {
      throw new EngineError('ENGINE_FAILED', OUTSIDE_A_REQUEST, { cause });
    }
  }

  #ring(timer: Pending): void {
    if (this.#pending.has(timer)) {
      this.clear(timer);
      timer.action();
    }
    this.renew();
  }
}
