// Drives the core's search, in slices that leave the host time for other work.
import { documentSource, wasmSource } from '../arguments.js';
import { callable, fields, list, oneOf, rule, text, whole } from '../check.js';
import { loaderOf, type Api } from '../entry.js';
import { EngineError, messageOf } from '../errors.js';
import { instantiate } from '../generated/glue.js';
import type { Diagnostic } from '../public.js';
import { lend, Sandbox } from '../sandbox.js';
import { refusalOf } from '../traps.js';
import type { Finding, Verification, Verify } from './types.js';

/** In milliseconds: about one frame. */
const SLICE = 16;
/** How many moves are made between two looks at the clock. */
const MOVES = 32;
/** On Cloudflare Workers the clock stands still while code runs, so a slice also ends after so many moves. */
const MOVES_PER_SLICE = 8192;

const verifyOptions = fields({
  process: text,
  inclusiveJoin: oneOf('conservative', 'standard'),
  maxStates: whole(1, 10_000_000),
  signal: rule<AbortSignal>('an AbortSignal', (value) => 'aborted' in Object(value)),
  onProgress: callable<(progress: { states: number }) => void>,
  wasm: fields({ engine: wasmSource, sandbox: wasmSource }),
});

/** A finding as the core gives it. */
interface Found extends Pick<Finding, 'kind' | 'elements' | 'trace'> {
  diagnostic: Diagnostic;
}

export function createVerify(createEngine: Api['createEngine']): Verify {
  const load = loaderOf(createEngine);
  let sandbox: { module: WebAssembly.Module; host: Sandbox } | undefined;

  return async (source, options) => {
    const sources = Array.isArray(source) ? list(documentSource)(source, 'source') : [documentSource(source, 'source')];
    const { signal, onProgress, wasm, ...settings } = verifyOptions(options, 'options');
    // The search has a WebAssembly instance to itself, so all of its memory is freed afterwards.
    const module = await load('engine', wasm?.engine);
    const open = (lent?: Sandbox): InstanceType<ReturnType<typeof instantiate>['Verifier']> => {
      const host = lend(() => lent);
      return guarded(() => new (instantiate(module).Verifier)(sources, settings, host));
    };

    let verifier;
    try {
      verifier = open();
    } catch (error) {
      // Only the core can tell whether the sandbox is needed, and it says so by refusing.
      if (!(error instanceof EngineError && error.code === 'LOAD_FAILED')) throw error;
      const module = await load('sandbox', wasm?.sandbox);
      if (sandbox?.module !== module) sandbox = { module, host: new Sandbox(module) };
      verifier = open(sandbox.host);
    }

    const search = verifier;
    let [sliceEnd, moves] = [performance.now() + SLICE, 0];
    while (!signal?.aborted && !guarded(() => search.run(MOVES))) {
      moves += MOVES;
      if (performance.now() < sliceEnd && moves < MOVES_PER_SLICE) continue;
      onProgress?.({ states: search.states() });
      await new Promise((resolve) => setTimeout(resolve, 0));
      [sliceEnd, moves] = [performance.now() + SLICE, 0];
    }
    const result = JSON.parse(guarded(() => search.finish())) as Omit<Verification, 'findings'> & { findings: Found[] };
    onProgress?.({ states: result.states });
    return { ...result, findings: result.findings.map(findingOf) };
  };
}

function findingOf({ diagnostic, ...found }: Found): Finding {
  const isError = found.kind === 'deadlock' || found.kind === 'livelock' || found.kind === 'unsafe';
  return { ...diagnostic, severity: isError ? 'error' : 'warning', ...found };
}

/** Lets only an `EngineError` out of the core. */
function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    if ((cause as Partial<EngineError> | undefined)?.diagnostics) throw refusalOf(cause);
    const message = `the search has stopped, because engine.wasm failed: ${messageOf(cause)}`;
    throw new EngineError('ENGINE_FAILED', message, { cause });
  }
}
