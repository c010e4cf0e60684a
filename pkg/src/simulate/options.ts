// What `simulate` takes, as far as that can be checked without the document.
import { callable, count, fields, isRecord, mismatch, record, rule, text, whole, type Check } from '../check.js';
import { duration, time } from '../clock.js';
import type { Variables } from '../public.js';
import type { Random } from './random.js';
import type { DurationRange, Progress, SimulateOptions } from './types.js';

/** The result is a map and not an object, because an element may have the id `constructor`. */
function byId<T>(check: Check<T>): Check<Map<string, T>> {
  return (value, name) =>
    new Map(Object.entries(record(value, name)).map(([id, one]) => [id, check(one, `${name}.${id}`)]));
}

function upTo(most: number, expected: string): Check<number> {
  return rule(expected, (value) => typeof value === 'number' && value >= 0 && value <= most);
}

export const probability = upTo(1, 'a probability from 0 to 1');

const bounds = fields({ min: duration, max: duration });

const durationRange: Check<DurationRange> = (value, name) => {
  if (!isRecord(value)) return duration(value, name);
  const { min, max } = bounds(value, name);
  return { min: duration(min, `${name}.min`), max: duration(max, `${name}.max`) };
};

type Source = (random: Random, run: number) => Variables;

const variables: Check<Source> = (value, name) => {
  if (typeof value === 'function') return value as Source;
  if (!isRecord(value)) throw mismatch(name, 'an object or a function', value);
  return () => value;
};

export const simulateOptions = fields({
  runs: whole(1, 10_000_000),
  seed: count,
  weights: byId(upTo(Number.MAX_SAFE_INTEGER, 'a number from 0')),
  durations: byId(durationRange),
  taskDuration: durationRange,
  chances: byId(probability),
  variables,
  process: text,
  startEvent: text,
  now: time,
  maxSteps: whole(1, 100_000_000),
  signal: rule<AbortSignal>('an AbortSignal', (value) => 'aborted' in Object(value)),
  onProgress: callable<(progress: Progress) => void>,
  // The engine checks these two, under the same names.
  inclusiveJoin: (value) => value as SimulateOptions['inclusiveJoin'],
  wasm: (value) => value as SimulateOptions['wasm'],
});

export type Settings = ReturnType<typeof simulateOptions>;
