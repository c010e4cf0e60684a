// Turns the flags of `simulate` into its options.
import type { Calendar, Distribution, ResourcePool, Scenario, SimulateOptions } from '../simulate/node.js';
import { parseTime } from '../simulate/time/zone.js';
import { parseVariable, split, UsageError } from './command.js';

const ONE = { type: 'string' } as const;
const MANY = { type: 'string', multiple: true } as const;

export const SCENARIO_FLAGS = {
  runs: ONE,
  seed: ONE,
  weight: MANY,
  duration: MANY,
  'task-duration': ONE,
  chance: MANY,
  var: MANY,
  process: ONE,
  'start-event': ONE,
  'max-steps': ONE,
  arrivals: ONE,
  pool: MANY,
  'pool-tasks': MANY,
  'pool-cost': MANY,
  priority: MANY,
  hours: ONE,
  'arrival-hours': ONE,
  'pool-hours': MANY,
  holiday: MANY,
  'time-zone': ONE,
  now: ONE,
  'warm-up': ONE,
  replications: ONE,
  settings: ONE,
};

type Flags = typeof SCENARIO_FLAGS;
type Repeatable = { [Flag in keyof Flags]: Flags[Flag] extends typeof MANY ? Flag : never }[keyof Flags];
type Single = Exclude<keyof Flags, Repeatable>;
export type Values = Partial<Record<Single, string> & Record<Repeatable, string[]>>;

type Reader<T> = (text: string, flag: string) => T;

/** The start of an option's name, and what stands for it in a refusal. The first that fits counts. */
const NAMES: [RegExp, string][] = [
  [/^options\.(?:arrivals|resources\..*)\.calendar\.holidays\[\d+\]/, '--holiday'],
  [/^options\.arrivals\.calendar\.hours\.?/, 'the hours of the arrivals '],
  [/^options\.resources\.(.*)\.calendar\.hours\.?/, 'the hours of $1 '],
  [/^options\.resources\.(.*)\.elements\b/, '--pool-tasks $1'],
  [/^options\.resources\.(.*)\.costPerHour\b/, '--pool-cost $1'],
  [/^options\.resources\.(.*)\.count(?= is missing)/, '--pool $1=COUNT'],
  [/^options\.resources\.(.*)\.count\b/, '--pool $1'],
  [/^options\.resources\./, '--pool '],
  [/^options\.arrivals\.every\.?/, '--arrivals '],
  [/^options\.priorities\.?/, '--priority '],
  [/^options\.(weight|duration|chance)s\.?/, '--$1 '],
];

/** Gives the message with the flag in place of the option that it stands for. */
export function withFlag(message: string): string {
  const [pattern, flag] = NAMES.find(([one]) => one.test(message)) ?? [];
  const dashed = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const named = pattern
    ? message.replace(pattern, flag!)
    : message.replace(/^options\.(\w+)\.?/, (_, name: string) => `--${dashed(name)} `);
  return named.replace(/ (?=[ :])/, '');
}

/** Whether `optionsOf` needs the settings of the file. */
export function needsFile(values: Values): boolean {
  return (['hours', 'arrival-hours', 'pool-hours', 'holiday', 'now'] as const).some((flag) => flag in values);
}

export function optionsOf(values: Values, file: Scenario): SimulateOptions {
  const optional = <T>(flag: Single, reader: Reader<T>): T | undefined =>
    values[flag] === undefined ? undefined : reader(values[flag], flag);
  const byId = <T>(flag: Repeatable, reader: Reader<T>): Record<string, T> =>
    Object.fromEntries(pairsOf(values, flag, reader));
  const timeZone = values['time-zone'];

  const every = optional('arrivals', distribution);
  const arrivalHours = optional('arrival-hours', hours);
  const hasArrivals = every !== undefined || arrivalHours !== undefined || file.arrivals !== undefined;
  const calendar = calendarOf(values, arrivalHours, file.arrivals?.calendar);
  const arrivals = hasArrivals ? { every, calendar } : undefined;
  const resources = poolsOf(values, file);
  const hasCalendar = [arrivals, ...Object.values(resources)].some((owner) => owner?.calendar);
  if (values.hours && !hasCalendar) throw new UsageError('--hours needs --arrivals or a --pool');
  if (values.holiday && !hasCalendar) throw new UsageError('--holiday needs arrivals or a pool with --hours');

  return {
    runs: optional('runs', number),
    seed: optional('seed', number),
    weights: byId('weight', number),
    durations: byId('duration', distribution),
    taskDuration: optional('task-duration', distribution),
    chances: byId('chance', number),
    variables: Object.fromEntries((values.var ?? []).map(parseVariable)),
    process: values.process,
    startEvent: values['start-event'],
    maxSteps: optional('max-steps', number),
    arrivals,
    resources,
    priorities: byId('priority', number),
    timeZone,
    now: optional('now', (text) => start(text, timeZone ?? file.timeZone)),
    warmUp: optional('warm-up', number),
    replications: optional('replications', number),
    settings: values.settings as SimulateOptions['settings'],
  };
}

function pairsOf<T>(values: Values, flag: Repeatable, reader: Reader<T>): Map<string, T> {
  const need = `--${flag} needs ${flag.startsWith('pool') ? 'NAME' : 'ID'}=VALUE`;
  const pairs = (values[flag] ?? []).map((assignment) => split(assignment, need));
  return new Map(pairs.map(([key, text]) => [key, reader(text, flag)]));
}

function poolsOf(values: Values, file: Scenario): Record<string, Partial<ResourcePool>> {
  const ofFile = new Map(Object.entries(file.resources ?? {}));
  const counts = pairsOf(values, 'pool', number);
  const tasks = pairsOf(values, 'pool-tasks', (text) => text.split(',').map((id) => id.trim()));
  const costs = pairsOf(values, 'pool-cost', number);
  const ownHours = pairsOf(values, 'pool-hours', hours);
  const names = new Set([ofFile, counts, tasks, costs, ownHours].flatMap((given) => [...given.keys()]));
  const poolOf = (name: string): Partial<ResourcePool> => ({
    count: counts.get(name),
    elements: tasks.get(name),
    costPerHour: costs.get(name),
    calendar: calendarOf(values, ownHours.get(name), ofFile.get(name)?.calendar),
  });
  return Object.fromEntries([...names].map((name) => [name, poolOf(name)]));
}

/** Gives nothing where the flags leave the file's calendar as it is. Otherwise its zone and its holidays stay. */
function calendarOf(values: Values, own: Calendar['hours'] | undefined, ofFile?: Calendar): Calendar | undefined {
  const given = own ?? (values.hours === undefined ? undefined : hours(values.hours, 'hours'));
  const week = given ?? (values.holiday && ofFile?.hours);
  return week && { ...ofFile, hours: week, holidays: [...(ofFile?.holidays ?? []), ...(values.holiday ?? [])] };
}

const NUMBER = /^(\d+|\d*\.\d+)$/;

function number(text: string, flag: string): number {
  if (!NUMBER.test(text)) throw new UsageError(`--${flag} needs a number, found ${text}`);
  return Number(text);
}

function distribution(text: string, flag: string): Distribution {
  const [, shape, rest = text] = /^([a-z-]+):(.*)$/i.exec(text) ?? [];
  const parts = rest.split(shape ? ',' : '..').map((part) => (NUMBER.test(part) ? Number(part) : part));
  const [first = '', second = '', third = ''] = parts;
  switch (`${shape?.toLowerCase().replace('-', '') ?? 'range'} of ${parts.length}`) {
    case 'range of 1':
      return first;
    case 'range of 2':
      return { min: first, max: second };
    case 'range of 3':
      return { min: first, mode: second, max: third };
    case 'exponential of 1':
      return { shape: 'exponential', mean: first };
    case 'normal of 2':
      return { shape: 'normal', mean: first, deviation: second };
    case 'lognormal of 2':
      return { shape: 'logNormal', mean: first, deviation: second };
    default:
      throw new UsageError(
        `--${flag} needs a TIME such as PT5M, PT5M..PT1H, exponential:PT5M or normal:PT5M,PT1M, found ${text}`,
      );
  }
}

/** Reads, for example, `MON-FRI 09:00-12:00,13:00-17:00; SAT 09:00-12:00`. */
function hours(text: string, flag: string): Calendar['hours'] {
  const week = new Map<string, string>();
  for (const part of text.split(';')) {
    const [, days, times] = /^\s*(\D+)\s(\d.*)$/.exec(part) ?? [];
    if (!days || !times) throw new UsageError(`--${flag} needs hours such as "MON-FRI 09:00-17:00", found ${text}`);
    week.set(days, week.has(days) ? `${week.get(days)},${times}` : times);
  }
  return Object.fromEntries(week);
}

function start(text: string, timeZone = 'UTC'): number {
  let time: number | undefined;
  try {
    time = parseTime(text, timeZone);
  } catch (cause) {
    throw new UsageError(`--time-zone must be the IANA name of a time zone, found ${timeZone}`, { cause });
  }
  if (time !== undefined) return time;
  throw new UsageError(`--now needs a date such as 2030-01-07 or 2030-01-07T09:00, found ${text}`);
}
