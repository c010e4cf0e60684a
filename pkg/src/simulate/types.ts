import type { DeployOptions, Diagnostic, Duration, EngineOptions, Variables } from '../public.js';

/** A BPMN document, or a list of documents. The first BPMN document is run, and the others hold what it calls. */
export type Sources = string | Uint8Array | readonly (string | Uint8Array)[];

/** Runs a BPMN document many times, in an engine of its own. It is `simulate` of `bpmn-wasm/simulate`. */
export type Simulate = (source: Sources, options?: SimulateOptions) => Promise<Simulation>;

/** Tells what `simulate` would make of the same arguments, and runs nothing. A bad setting is listed, and not thrown. */
export type DescribeSimulation = (source: Sources, options?: SimulateOptions) => Promise<SimulationDescription>;

/** A fixed duration, or one drawn evenly from a range each time. */
export type DurationRange = Duration | { min: Duration; max: Duration };

/** A range with a `mode` is triangular. A normal draw that would be negative is made again. */
export type Distribution =
  | Duration
  | { min: Duration; max: Duration; mode?: Duration }
  | { shape: 'exponential'; mean: Duration }
  | { shape: 'normal' | 'logNormal'; mean: Duration; deviation: Duration };

/** The hours of each week in which people work, or cases arrive. */
export interface Calendar {
  /** Such as `{ 'MON-FRI': '09:00-12:00,13:00-17:00', 'SAT,SUN': '22:00-06:00' }`. */
  hours: Record<string, string>;
  /** An IANA name. The default is the simulation's `timeZone`. */
  timeZone?: string;
  /** Dates such as `2030-12-25`, on which no hours begin. */
  holidays?: string[];
}

/** How cases come in. */
export interface Arrivals {
  /** The time from one case to the next. Only the calendar's hours count towards it. */
  every: Distribution;
  calendar?: Calendar;
}

/** People or machines of one kind. Each member does one task at a time. */
export interface ResourcePool {
  count: number;
  /** The ids of its tasks. By default it does those of the lane or candidate group that has its name. */
  elements?: string[];
  /** By default it works at all hours. */
  calendar?: Calendar;
  costPerHour?: number;
}

/** The settings that a file can hold. They are plain JSON. */
export interface Scenario {
  /** How many cases each replication has. The default is 1,000. */
  runs?: number;
  /** A whole number; the same one gives the same result. The default is 1. */
  seed?: number;
  /**
   * By the id of a sequence flow. Where one flow is taken, this is its weight against the others (default 1). Where
   * several may be, it is the probability of this one, from 0 to 1 (default 0.5). A start event can have a weight too.
   * So can each element that an ad-hoc sub-process may start next, and the sub-process itself for its end.
   */
  weights?: Record<string, number>;
  /** By element id: how long a task takes, or how long an event takes to come once it is awaited. */
  durations?: Record<string, Distribution>;
  /** For the tasks that `durations` leaves out. The default is 0. */
  taskDuration?: Distribution;
  /**
   * By element id: the probability that an event comes from outside, each time it is awaited. The default is 1 for a
   * catch event or receive task that nothing in the model fires, and 0 for every other event.
   */
  chances?: Record<string, number>;
  /** What each run starts with. */
  variables?: Variables;
  /** The process to start. By default, each one that no other starts or calls. */
  process?: string;
  /** The start event to begin at. By default each run draws one of its process's. */
  startEvent?: string;
  /** The time at which each run begins, or the first case arrives, in milliseconds since 1970. The default is 0. */
  now?: number;
  /** Cuts a run off after so many elements, or steps of the engine without a wait. The default is 10,000. */
  maxSteps?: number;
  /** An IANA name, for the model's timers and for calendars that name none. The default is UTC. */
  timeZone?: string;
  /** With this the runs are cases in one engine, which arrive over time and queue for `resources`. */
  arrivals?: Arrivals;
  /** By name. Without `arrivals`, each run has the pools to itself. */
  resources?: Record<string, ResourcePool>;
  /** By task id. A pool takes the highest first. The default is a user task's own priority, or else 50. */
  priorities?: Record<string, number>;
  /** So many first cases of each replication are left out of the figures. */
  warmUp?: number;
  /** How often all the runs are repeated with other random numbers. From 2 on, the result has intervals. */
  replications?: number;
}

/** The settings of `simulate`. Each overrules the file's, for that element, variable or field of a pool. */
export interface SimulateOptions
  extends
    Omit<Scenario, 'variables' | 'arrivals' | 'resources'>,
    Pick<DeployOptions, 'inclusiveJoin'>,
    Pick<EngineOptions, 'wasm'> {
  /** What each run starts with. A function is called for each run, with seeded random numbers from 0 up to 1. */
  variables?: Variables | ((random: () => number, run: number) => Variables);
  /** With this the runs are cases in one engine. `every` may be left to the file. */
  arrivals?: Partial<Arrivals>;
  /** The pools by name, for which tasks queue. `count` may be left to the file. */
  resources?: Record<string, Partial<ResourcePool>>;
  /** Which of the file's settings count: its `bw:` elements (the default), BIMP's `qbp:` parameters, or none. */
  settings?: 'bw' | 'bimp' | 'none';
  /** Writes an event log of the first replication, piece by piece. */
  log?: { format: 'csv' | 'xes'; write: (text: string) => void };
  /** Stops early. The promise then resolves with the runs that were finished. */
  signal?: AbortSignal;
  /** Called several times a second, and after the last run. */
  onProgress?: (progress: Progress) => void;
}

/** How many of the runs are finished. */
export interface Progress {
  done: number;
  total: number;
}

/** What the runs came to. */
export interface Simulation {
  /** How many were finished and counted: those of all replications, without the warm-up. */
  runs: number;
  seed: number;
  /** Whether it stopped early: at the signal, or because too much was waiting, which a note then says. */
  aborted: boolean;
  /** By id, for every flow node and sequence flow: how often it was entered or taken, over all runs. */
  visits: Record<string, number>;
  /** By id, the labels of the elements that have one. */
  names: Record<string, string>;
  /** The most frequent first. Each run counts in exactly one. */
  endings: Ending[];
  /** Of the runs that completed or terminated; missing if none did, or if a pool is overloaded. */
  durations?: Durations;
  /** Those of the deployment. */
  warnings: Diagnostic[];
  /** What a reader of the figures should know, such as why a share is not the one that was set. Missing if nothing. */
  notes?: Note[];
  /** With several replications: the 95% confidence interval of `durations.mean`. */
  interval?: Interval;
  /** By the name of the pool. */
  resources?: Record<string, PoolFigures>;
  /** With pools or arrivals: by id, each activity that has a duration or a pool and was reached. */
  tasks?: Record<string, TaskFigures>;
  /** The pools that get more work than they can do. Their waiting times only grow with `runs`. Missing if none does. */
  overloaded?: string[];
  /** With pools and arrivals: the pools of the first replication over time, with its warm-up. */
  timeline?: Timeline;
}

/** A remark about a setting or a figure. `elementId` names the element that it is about, if there is one. */
export interface Note extends Diagnostic {
  /** The setting that it belongs beside, such as `chances.overdue`, `resources.Clerk.count` or `runs`. */
  setting?: string;
}

/** A 95% confidence interval. */
export type Interval = [low: number, high: number];

/** In milliseconds. */
export interface Spread {
  mean: number;
  p50: number;
  p90: number;
  max: number;
}

/** How busy a pool was, from the end of the warm-up to the end of the last case. */
export interface PoolFigures {
  count: number;
  /** The share of its working hours in which a member was busy. */
  utilisation: number;
  /** With arrivals: the work that comes in a week, divided by what the pool can do in one. */
  load?: number;
  /** How many tasks waited, outside the working hours too. */
  meanQueue: number;
  maxQueue: number;
  /** `costPerHour` for the hours spent on the counted cases of one replication. */
  cost: number;
  /** `costPerHour` for all working hours of all members in one replication, busy or not. */
  staffCost: number;
  /** With several replications. */
  intervals?: { utilisation: Interval; meanQueue: Interval; cost: Interval };
}

/** Where the time in an activity went. */
export interface TaskFigures {
  /** How often it was reached, and how often it was then interrupted, in the queue or at work. */
  count: number;
  interrupted: number;
  /** The pools that can do it. */
  resources: string[];
  /** Until a member took it or it was interrupted, outside the working hours too. */
  waiting: Spread;
  /** The work itself, for those that were begun. */
  working: Spread;
  /** How long begun work lay still outside the working hours. */
  resting: Spread;
  /** With several replications: the interval of `waiting.mean`. */
  interval?: Interval;
}

/** Up to 256 periods of equal length. */
export interface Timeline {
  /** When the first period begins, in milliseconds since 1970. */
  start: number;
  /** The length of a period, in milliseconds. */
  step: number;
  /** By pool: the mean length of its queue in each period. */
  queues: Record<string, number[]>;
  /** By pool: the share of its working hours in which a member was busy, or null for a period without such hours. */
  utilisation: Record<string, (number | null)[]>;
}

/** What a form for the settings needs to know. */
export interface SimulationDescription {
  /** What the file holds, without the options. With `settings: 'bimp'`, these are BIMP's parameters, translated. */
  scenario: Scenario;
  /** Whether the file has parameters of BIMP. */
  hasBimp: boolean;
  /** The elements that take a setting, in the order of the documents. */
  elements: ElementSettings[];
  /** The names of the lanes and candidate groups that have tasks. A pool of such a name needs no `elements`. */
  roles: string[];
  /** The settings for which `simulate` would reject. */
  errors: Note[];
  /** The settings that would have no effect, or another than they seem to. */
  notes: Note[];
}

/** The settings that count at one element. One that is missing would have no effect there. */
export interface ElementSettings {
  id: string;
  name?: string;
  /** Its XML tag. */
  type: string;
  processId: string;
  /** The index of its document among the sources. */
  source: number;
  weight?: {
    /** The id of the split, process or ad-hoc sub-process whose options are weighed together. */
    at: string;
    /** A share counts against the others. An arm is a share too, but without any weights the arms race. */
    kind: 'share' | 'probability' | 'arm';
    default: number;
    /** Why the result may differ from what is set, as a sentence. */
    caveat?: string;
  };
  duration?: {
    /** How long the work takes, or how long the event takes to come. */
    kind: 'work' | 'event';
    caveat?: string;
  };
  chance?: { default: number; caveat?: string };
  /** It is work that a pool can do, and takes a priority. */
  work?: {
    /** Its candidate groups, and then its lanes from the inside out. */
    roles: string[];
    /** The pools that do it under these settings. */
    resources: string[];
  };
}

/** One way in which runs ended. */
export interface Ending {
  kind: 'completed' | 'terminated' | 'failed' | 'stuck' | 'waiting' | 'cutOff';
  /** Where: the end events reached, the element at fault, or the elements that wait. Empty for `cutOff`. */
  elements: { id: string; name?: string }[];
  /** For `failed`: the code of the fault. */
  code?: string;
  count: number;
  /** From 0 to 1. */
  share: number;
}

/** Simulated time from start to end, in milliseconds. */
export interface Durations {
  min: number;
  mean: number;
  p50: number;
  p90: number;
  p95: number;
  p99: number;
  max: number;
  /** At most 20 bins of equal width. A bin includes `from`, and only the last includes `to`. */
  histogram: { from: number; to: number; count: number }[];
}
