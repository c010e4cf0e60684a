import { describe, mismatch, record } from './check.js';
import { EngineError, exceeded, messageOf } from './errors.js';
import type { Limits } from './types/options.js';

/** The core's own bound, which no option raises. */
const MAX_DEPTH = 1024;
/** The core holds UTF-8, which cannot express this. */
const LONE_SURROGATE = /\p{Cs}/u;

/** Gives the JSON text that the core takes. It stops at a limit, so a huge value is never written out in full. */
export function encode(variables: unknown, { nesting, variableBytes }: Limits): string | undefined {
  if (variables === undefined) return undefined;
  record(variables, 'variables');
  const maxDepth = Math.min(nesting, MAX_DEPTH);
  const json = writePlain(variables, maxDepth, variableBytes) ?? writeChecked(variables, maxDepth, variableBytes);
  // A character is at least one byte; the core counts exactly.
  if (json.length > variableBytes) throw exceeded('variableBytes', variableBytes);
  return json;
}

/** `JSON.stringify` is many times quicker without a replacer. This gives undefined for whatever needs a closer look. */
function writePlain(variables: unknown, maxDepth: number, variableBytes: number): string | undefined {
  let room = variableBytes;

  function isPlain(value: unknown, depth: number): boolean {
    room -= typeof value === 'string' ? value.length + 1 : 1;
    if (room < 0) return false;
    if (typeof value === 'string') return !LONE_SURROGATE.test(value);
    if (typeof value !== 'object') return typeof value === 'boolean' || Number.isFinite(value);
    if (value === null) return true;
    if (depth > maxDepth || 'toJSON' in value) return false;
    if (Array.isArray(value)) {
      for (const item of value) if (!isPlain(item, depth + 1)) return false;
      return true;
    }
    if (Object.getPrototypeOf(value) !== Object.prototype) return false;
    for (const key in value) {
      if (LONE_SURROGATE.test(key) || !isPlain((value as Record<string, unknown>)[key], depth + 1)) return false;
    }
    return true;
  }

  try {
    return isPlain(variables, 0) ? JSON.stringify(variables) : undefined;
  } catch {
    return undefined;
  }
}

/** Names the value that JSON cannot hold, or the limit that is exceeded. */
function writeChecked(variables: unknown, maxDepth: number, variableBytes: number): string {
  // These are the objects and arrays around the value that is being visited, outermost first, and their keys.
  const holders: unknown[] = [];
  const keys: string[] = [];
  let leastSize = 0;

  const refusal = (key: string, found: string): EngineError => {
    // The first key is the empty one that `JSON.stringify` gives to the whole value.
    const path = [...keys, key].slice(1);
    let option = 'variables';
    for (const [depth, step] of path.entries()) option += Array.isArray(holders[depth]) ? `[${step}]` : `.${step}`;
    const details: EngineError['details'] = path[0] === undefined ? { option } : { option, variable: path[0] };
    return new EngineError('INVALID_ARGUMENT', `${option} must be a JSON value, found ${found}`, { details });
  };

  function visit(this: unknown, key: string, value: unknown): unknown {
    while (holders.length > 0 && holders.at(-1) !== this) {
      holders.pop();
      keys.pop();
    }
    if (value !== undefined || Array.isArray(this)) leastSize += typeof value === 'string' ? value.length + 1 : 1;
    if (leastSize > variableBytes) throw exceeded('variableBytes', variableBytes);
    if (LONE_SURROGATE.test(key) || (typeof value === 'string' && LONE_SURROGATE.test(value))) {
      throw refusal(key, 'text with half of a surrogate pair');
    }
    if (typeof value === 'object' && value !== null) {
      const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
      if (tag === 'Map' || tag === 'Set') throw refusal(key, describe(value));
      if (holders.includes(value)) throw refusal(key, 'a cycle');
      if (holders.length > maxDepth) throw exceeded('nesting', maxDepth);
      holders.push(value);
      keys.push(key);
    } else if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) {
      throw refusal(key, describe(value));
    }
    return value;
  }

  let json: string | undefined;
  try {
    json = JSON.stringify(variables, visit);
  } catch (cause) {
    if (cause instanceof EngineError) throw cause;
    const message = `variables cannot be written as JSON: ${messageOf(cause)}`;
    throw new EngineError('INVALID_ARGUMENT', message, { cause, details: { option: 'variables' } });
  }
  if (json?.[0] !== '{') throw mismatch('the result of variables.toJSON', 'an object', json);
  return json;
}
