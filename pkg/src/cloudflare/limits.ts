// The limits that fit the 128 MB of an isolate. docs/durable-engine.md has the arithmetic.
import { exceeded } from '../errors.js';
import type { Limits } from '../types/options.js';
import { encode } from '../variables.js';

const MIB = 2 ** 20;

/** What all the engines of an isolate may hold before resting ones are freed. */
export const SHARED_BYTES = 24 * MIB;
/** The default of `limits.memoryBytes`. */
export const ENGINE_BYTES = 32 * MIB;
/** The default of `limits.variableBytes`, for calls only. What an instance already holds may be larger. */
export const CALL_BYTES = 4 * MIB;

/** While a call reads, stores and reports variables, it takes about this many times their JSON. */
export const COPIES_IN_A_CALL = 6;

/** Gives the length of the variables' JSON, or refuses them if it is over `variableBytes`. */
export function measure(variables: unknown, limits: Limits): number {
  const json = encode(variables, limits) ?? '';
  const { variableBytes } = limits;
  // A UTF-16 unit takes at most three bytes.
  if (json.length * 3 > variableBytes && new TextEncoder().encode(json).length > variableBytes) {
    throw exceeded('variableBytes', variableBytes);
  }
  return json.length;
}
