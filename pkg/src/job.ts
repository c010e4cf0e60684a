// The job that a handler gets.
import type { Attempt } from './attempt.js';
import type { Job } from './types/work.js';

/** What a handler gets. Most never look at the signal, and making one costs more than the rest of the job. */
export class OfferedJob implements Job {
  /** An own property, so that a copy of the job has it. With one getter for all, jobs share a shape and are cheap. */
  static readonly #signal: PropertyDescriptor = {
    enumerable: true,
    configurable: true,
    get(this: OfferedJob): AbortSignal {
      const attempt = this.#attempt;
      attempt.controller ??= new AbortController();
      if (attempt.aborted) attempt.controller.abort(attempt.aborted.reason);
      return attempt.controller.signal;
    },
  };

  readonly id: string;
  readonly type: string;
  readonly instanceId: string;
  readonly elementId: string;
  readonly attempt: number;
  readonly variables: Job['variables'];
  readonly headers: Job['headers'];
  declare readonly iteration?: number;
  declare readonly signal: AbortSignal;
  readonly #attempt: Attempt;

  constructor(attempt: Attempt) {
    const { job } = attempt;
    this.id = job.id;
    this.type = job.type;
    this.instanceId = job.instanceId;
    this.elementId = job.elementId;
    this.attempt = job.attempt;
    this.variables = job.variables;
    this.headers = job.headers ? { ...job.headers } : {};
    if (job.iteration !== undefined) this.iteration = job.iteration;
    this.#attempt = attempt;
    Object.defineProperty(this, 'signal', OfferedJob.#signal);
  }
}
