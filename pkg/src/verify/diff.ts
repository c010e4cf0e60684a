// Asks the core in which positions an instance of one document could not move to another.
import { documentSource, wasmSources } from '../arguments.js';
import { elementMap } from '../changes.js';
import { fields, whole } from '../check.js';
import { coresOf } from '../cores.js';
import type { Api } from '../entry.js';
import type { Diagnostic } from '../public.js';
import type { Diff, Difference, RefusedPosition } from './types.js';

const DEFAULT_MAX_STATES = 10_000;

const diffOptions = fields({
  map: elementMap,
  maxStates: whole(1, 10_000_000),
  wasm: wasmSources,
});

/** As the core gives it. */
interface Found extends Omit<Difference, 'refusals'> {
  refusals: (Pick<RefusedPosition, 'processId' | 'waitingAt' | 'positions'> & { diagnostic: Diagnostic })[];
}

export function createDiff(createEngine: Api['createEngine']): Diff {
  const withCore = coresOf(createEngine);
  return async (before, after, options) => {
    const sources = [documentSource(before, 'before'), documentSource(after, 'after')];
    const { map = {}, maxStates = DEFAULT_MAX_STATES, wasm } = diffOptions(options, 'options');
    const json = await withCore(wasm, (core, host) => core.diffDocuments(sources, map, maxStates, host));
    const found = JSON.parse(json) as Found;
    return { ...found, refusals: found.refusals.map(({ diagnostic, ...where }) => ({ ...diagnostic, ...where })) };
  };
}
