import type { Workload } from './workloads.js';

/** An engine, in its fastest documented form. */
export interface Contender {
  name: string;
  /** Does all that can be done once per model. This is not timed. */
  prepare(workload: Workload): Promise<Runner>;
}

export interface Runner {
  /** Runs one instance and lists the flow nodes that it completed. This is not timed. */
  trace(): string[] | Promise<string[]>;
  /** Runs instances one after another, and counts those that reached their end. */
  run(instances: number): number | Promise<number>;
}
