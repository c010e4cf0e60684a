// An attempt at a job, and the pool in which it waits and runs.
import type { Context } from './context.js';
import { PriorityQueue } from './queue.js';
import type { ReportedJob } from './reports.js';
import type { Handler, HandlerOptions } from './types/work.js';

/** A retry or restore makes another attempt under the same id, and only the latest may answer. */
export class Attempt {
  readonly job: ReportedJob;
  /** Counts the engine's attempts, so that the oldest can go first. */
  readonly number: number;
  /** The handler runs in this. */
  readonly context: Context;
  /** Where it last waited for its handler to have room. */
  queue?: PriorityQueue<Attempt>;
  /** While its handler runs: the pool in which it has a place, and its neighbours in the list of `Running`. */
  pool?: Pool;
  earlier?: Attempt;
  later?: Attempt;
  /** Why the handler is no longer wanted. An undefined reason stands for the signal's usual `AbortError`. */
  aborted?: { reason: unknown };
  controller?: AbortController;

  constructor(job: ReportedJob, number: number, context: Context) {
    this.job = job;
    this.number = number;
    this.context = context;
  }
}

export function abort(attempt: Attempt, reason?: unknown): void {
  attempt.aborted ??= { reason };
  attempt.controller?.abort(reason);
}

/** One call of `handle`, or one entry of the option `handlers`. */
export interface Registration extends HandlerOptions {
  name: string;
  handler: Handler;
  /** What an error calls its options. */
  optionsName: string;
}

/** It belongs to a name and not to a handler, so calls of a handler that was replaced still count. */
export class Pool {
  readonly name: string;
  readonly waiting = new PriorityQueue<Attempt>();
  registration?: Registration;
  /** In milliseconds. */
  timeout = Infinity;
  running = 0;

  constructor(name: string) {
    this.name = name;
  }

  get hasRoom(): boolean {
    return this.running < (this.registration?.concurrency ?? Infinity);
  }
}
