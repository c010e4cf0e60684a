import type { DeployOptions, Diagnostic, Duration, EngineOptions, Variables } from '../public.js';

/** Runs a BPMN document many times, in an engine of its own. It is `simulate` of `bpmn-wasm/simulate`. */
export type Simulate = (source: string | Uint8Array, options?: SimulateOptions) => Promise<Simulation>;

/** A fixed duration, or one drawn evenly from a range each time. */
export type DurationRange = Duration | { min: Duration; max: Duration };

/** The settings of `simulate`. */
export interface SimulateOptions extends Pick<DeployOptions, 'inclusiveJoin'>, Pick<EngineOptions, 'wasm'> {
  /** The default is 1,000. */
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
  durations?: Record<string, DurationRange>;
  /** For the tasks that `durations` leaves out. The default is 0. */
  taskDuration?: DurationRange;
  /**
   * By element id: the probability that an event comes from outside, each time it is awaited. The default is 1 for a
   * catch event or receive task that nothing in the model fires, and 0 for every other event.
   */
  chances?: Record<string, number>;
  /** What each run starts with. A function is called for each run, with seeded random numbers from 0 up to 1. */
  variables?: Variables | ((random: () => number, run: number) => Variables);
  /** The process to start. By default, each one that no other starts or calls. */
  process?: string;
  /** The start event to begin at. By default each run draws one of its process's. */
  startEvent?: string;
  /** The time at which each run begins, in milliseconds since 1970. The default is 0. */
  now?: number;
  /** Cuts a run off after so many elements, or steps of the engine without a wait. The default is 10,000. */
  maxSteps?: number;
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
  /** How many were finished. */
  runs: number;
  seed: number;
  /** Whether the signal stopped it early. */
  aborted: boolean;
  /** By id, for every flow node and sequence flow: how often it was entered or taken, over all runs. */
  visits: Record<string, number>;
  /** By id, the labels of the elements that have one. */
  names: Record<string, string>;
  /** The most frequent first. Each run counts in exactly one. */
  endings: Ending[];
  /** Of the runs that completed or terminated; missing if none did. */
  durations?: Durations;
  /** Those of the deployment. */
  warnings: Diagnostic[];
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
