// Checks the merged settings, as far as that can be done without the document. A wrong one is noted and left out.
import { timeZone } from '../../arguments.js';
import { count, fields, isRecord, list, mismatch, oneOf, record, rule, text, whole, type Check } from '../../check.js';
import { duration, time } from '../../clock.js';
import { invalid } from '../../errors.js';
import type { Variables } from '../../public.js';
import { week, type Week } from '../time/week.js';
import { parseDate, parseTime } from '../time/zone.js';
import type { Distribution } from '../types.js';
import type { Problems } from './problems.js';
import type { Unchecked } from './xml.js';

export interface CalendarSettings {
  hours: Week;
  timeZone?: string;
  /** The start of each date in UTC. */
  holidays?: number[];
}

export interface PoolSettings {
  count: number;
  elements?: string[];
  calendar?: CalendarSettings;
  costPerHour: number;
}

/** What goes by id is a map and not an object, because an element may have the id `constructor`. */
export interface Settings {
  runs: number;
  seed: number;
  replications: number;
  warmUp: number;
  maxSteps: number;
  now: number;
  timeZone?: string;
  process?: string;
  startEvent?: string;
  variables?: Variables;
  taskDuration?: Distribution;
  weights: Map<string, number>;
  durations: Map<string, Distribution>;
  chances: Map<string, number>;
  priorities: Map<string, number>;
  arrivals?: { every: Distribution; calendar?: CalendarSettings };
  resources: Map<string, PoolSettings>;
}

function upTo(most: number, expected: string): Check<number> {
  return rule(expected, (value) => typeof value === 'number' && value >= 0 && value <= most);
}

export const probability = upTo(1, 'a probability from 0 to 1');
const amount = upTo(Number.MAX_SAFE_INTEGER, 'a number from 0');
const shape = oneOf('exponential', 'normal', 'logNormal');

const distribution: Check<Distribution> = (value, name) => {
  if (!isRecord(value)) return duration(value, name);
  const part = (key: string): ReturnType<typeof duration> => duration(value[key], `${name}.${key}`);
  if (value.shape === undefined && value.mean === undefined) {
    const { mode } = fields({ min: duration, max: duration, mode: duration })(value, name);
    return { min: part('min'), max: part('max'), mode };
  }
  const chosen = shape(value.shape, `${name}.shape`);
  if (chosen === 'exponential') {
    fields({ shape, mean: duration })(value, name);
    return { shape: chosen, mean: part('mean') };
  }
  fields({ shape, mean: duration, deviation: duration })(value, name);
  return { shape: chosen, mean: part('mean'), deviation: part('deviation') };
};

const date: Check<number> = (value, name) => {
  const start = parseDate(text(value, name));
  if (start === undefined) throw mismatch(name, 'a date such as 2030-12-25', value);
  return start;
};

const calendar: Check<CalendarSettings> = (value, name) => {
  const given = fields({ hours: week, timeZone, holidays: list(date) })(value, name);
  return { ...given, hours: given.hours ?? week(undefined, `${name}.hours`) };
};

const arrivals: Check<Settings['arrivals']> = (value, name) => {
  const given = fields({ every: distribution, calendar })(value, name);
  if (given.every !== undefined) return { ...given, every: given.every };
  throw invalid(`${name}.every is missing: it is the time from one case to the next`, `${name}.every`);
};

const pool: Check<PoolSettings> = (value, name) => {
  const given = fields({ count: whole(1, 1_000_000), elements: list(text), calendar, costPerHour: amount })(
    value,
    name,
  );
  if (given.count !== undefined) return { costPerHour: 0, ...given, count: given.count };
  throw invalid(`${name}.count is missing: it says how many members the pool has`, `${name}.count`);
};

/** A file may give a date, which is meant in the simulation's zone. */
function startIn(zone = 'UTC'): Check<number> {
  return (value, name) => {
    const start = typeof value === 'string' ? parseTime(value, zone) : time(value, name);
    if (start === undefined) throw mismatch(name, 'a date such as 2030-01-07 or 2030-01-07T09:00', value);
    return start;
  };
}

export function checkSettings(merged: Unchecked, problems: Problems): Settings {
  function one<T>(name: string, check: Check<T>): T | undefined {
    return merged[name] === undefined ? undefined : problems.attempt(() => check(merged[name], `options.${name}`));
  }

  function each<T>(name: string, check: Check<T>): Map<string, T> {
    const checked = new Map<string, T>();
    for (const [key, value] of Object.entries(one(name, record) ?? {})) {
      problems.attempt(() => checked.set(key, check(value, `options.${name}.${key}`)));
    }
    return checked;
  }

  const runs = one('runs', whole(1, 10_000_000)) ?? 1000;
  const zone = one('timeZone', timeZone);
  const warmUp: Check<number> = (value, name) => {
    if (count(value, name) < runs) return value as number;
    throw invalid(`${name} must be below the number of runs, which is ${runs}, found ${value as number}`, name);
  };
  return {
    runs,
    seed: one('seed', count) ?? 1,
    replications: one('replications', whole(1, 10_000)) ?? 1,
    warmUp: one('warmUp', warmUp) ?? 0,
    maxSteps: one('maxSteps', whole(1, 100_000_000)) ?? 10_000,
    now: one('now', startIn(zone)) ?? 0,
    timeZone: zone,
    process: one('process', text),
    startEvent: one('startEvent', text),
    variables: one('variables', record),
    taskDuration: one('taskDuration', distribution),
    weights: each('weights', amount),
    durations: each('durations', distribution),
    chances: each('chances', probability),
    priorities: each('priorities', whole(-1_000_000, 1_000_000)),
    arrivals: one('arrivals', arrivals),
    resources: each('resources', pool),
  };
}
