// Gives a search or a simulation a WebAssembly instance to itself, so that all of its memory is freed afterwards.
import { loaderOf, type Api } from './entry.js';
import { EngineError, messageOf } from './errors.js';
import { instantiate } from './generated/glue.js';
import type { EngineOptions } from './public.js';
import { lend, Sandbox } from './sandbox.js';
import { refusalOf } from './traps.js';

type Action<T> = (core: ReturnType<typeof instantiate>, host: ReturnType<typeof lend>) => T;
export type WithCore = <T>(wasm: EngineOptions['wasm'], action: Action<T>) => Promise<T>;

export function coresOf(createEngine: Api['createEngine']): WithCore {
  const load = loaderOf(createEngine);
  let sandbox: { module: WebAssembly.Module; host: Sandbox } | undefined;

  return async (wasm, action) => {
    const engineModule = await load('engine', wasm?.engine);
    const attempt = (lent?: Sandbox): ReturnType<typeof action> => {
      const host = lend(() => lent);
      return guarded(() => action(instantiate(engineModule), host));
    };
    try {
      return attempt();
    } catch (error) {
      // Only the core can tell whether the sandbox is needed, and it says so by refusing.
      if (!(error instanceof EngineError && error.code === 'LOAD_FAILED')) throw error;
    }
    const module = await load('sandbox', wasm?.sandbox);
    if (sandbox?.module !== module) sandbox = { module, host: new Sandbox(module) };
    return attempt(sandbox.host);
  };
}

/** Lets only an `EngineError` out of the core. */
export function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    throw failureOf(cause);
  }
}

/** The error for what the core has thrown, which is a refusal or else a trap. */
export function failureOf(cause: unknown): EngineError {
  if ((cause as Partial<EngineError> | undefined)?.diagnostics) return refusalOf(cause);
  const message = `the work has stopped, because engine.wasm failed: ${messageOf(cause)}`;
  return new EngineError('ENGINE_FAILED', message, { cause });
}
