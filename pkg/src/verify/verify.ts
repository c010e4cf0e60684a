// Drives the core's search, in slices that leave the host time for other work.
import { documentSource, wasmSources } from '../arguments.js';
import { callable, fields, list, oneOf, rule, text, whole } from '../check.js';
import { coresOf, guarded } from '../cores.js';
import type { Api } from '../entry.js';
import type { Diagnostic } from '../public.js';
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
  wasm: wasmSources,
});

/** A finding as the core gives it. */
interface Found extends Pick<Finding, 'kind' | 'elements' | 'trace'> {
  diagnostic: Diagnostic;
}

export function createVerify(createEngine: Api['createEngine']): Verify {
  const withCore = coresOf(createEngine);

  return async (source, options) => {
    const sources = Array.isArray(source) ? list(documentSource)(source, 'source') : [documentSource(source, 'source')];
    const { signal, onProgress, wasm, ...settings } = verifyOptions(options, 'options');
    const search = await withCore(wasm, (core, host) => new core.Verifier(sources, settings, host));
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
