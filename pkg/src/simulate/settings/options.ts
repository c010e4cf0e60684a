// What `simulate` takes, and how its options overrule the settings of a file.
import { callable, fields, isRecord, mismatch, oneOf, record, rule, type Check } from '../../check.js';
import { invalid } from '../../errors.js';
import type { Variables } from '../../public.js';
import type { Model } from '../model.js';
import type { Progress, SimulateOptions } from '../types.js';
import { findBimp, readBimp } from './bimp.js';
import { readOwnSettings } from './own.js';
import type { Problems } from './problems.js';
import { defined, put, type Unchecked } from './xml.js';

type Log = NonNullable<SimulateOptions['log']>;

const log: Check<Log> = (value, name) => {
  const [format, write] = [oneOf('csv', 'xes'), callable<Log['write']>];
  const given = fields({ format, write })(value, name);
  return { format: format(given.format, `${name}.format`), write: write(given.write, `${name}.write`) };
};

type VariablesOfRun = (random: () => number, run: number) => Variables;

const variables: Check<VariablesOfRun> = (value, name) => {
  if (typeof value === 'function') return value as VariablesOfRun;
  if (!isRecord(value)) throw mismatch(name, 'an object or a function', value);
  return () => value;
};

/** A value that the file can have too is checked only once the two have been merged. */
const later: Check<unknown> = (value) => value;

export const simulateOptions = fields({
  runs: later,
  seed: later,
  weights: record,
  durations: record,
  taskDuration: later,
  chances: record,
  variables,
  process: later,
  startEvent: later,
  now: rule<number>('a number of milliseconds since 1970', (value) => typeof value === 'number'),
  maxSteps: later,
  timeZone: later,
  arrivals: record,
  resources: record,
  priorities: record,
  warmUp: later,
  replications: later,
  settings: oneOf('bw', 'bimp', 'none'),
  log,
  signal: rule<AbortSignal>('an AbortSignal', (value) => 'aborted' in Object(value)),
  onProgress: callable<(progress: Progress) => void>,
  // The engine checks these two, under the same names.
  inclusiveJoin: (value) => value as SimulateOptions['inclusiveJoin'],
  wasm: (value) => value as SimulateOptions['wasm'],
});

export type Options = ReturnType<typeof simulateOptions>;

export function readFile(model: Model, { settings = 'bw' }: Options, problems: Problems): Unchecked {
  if (settings === 'none') return {};
  if (settings === 'bw') return readOwnSettings(model, problems);
  const parameters = findBimp(model);
  if (parameters) return readBimp(parameters, model, problems);
  problems.refuse(invalid('options.settings: the document has no parameters of BIMP', 'options.settings'));
  return {};
}

/** How many levels of each setting are merged. Below that, an option replaces the file's value as a whole. */
const MERGED_LEVELS: Record<string, number> = {
  weights: 1,
  durations: 1,
  chances: 1,
  priorities: 1,
  arrivals: 1,
  resources: 2,
};

/** The variables are left to the caller, because the option may be a function. */
export function overrule(file: Unchecked, options: Options, problems: Problems): Unchecked {
  function merge(own: unknown, given: unknown, name: string, levels: number): unknown {
    if (levels === 0 || !isRecord(own) || !isRecord(given)) {
      problems.places.set(name, undefined);
      return given;
    }
    const merged = { ...own };
    for (const [key, value] of Object.entries(defined(given))) {
      put(merged, key, merge(Object.hasOwn(own, key) ? own[key] : undefined, value, `${name}.${key}`, levels - 1));
    }
    return merged;
  }

  const merged = { ...file };
  for (const [name, given] of Object.entries(options)) {
    if (name !== 'variables') merged[name] = merge(file[name], given, name, MERGED_LEVELS[name] ?? 0);
  }
  return merged;
}
