// Gives jobs to handlers, and their results to the core.
import { actingAs } from './actor.js';
import { abort, Attempt, type Pool, type Registration } from './attempt.js';
import { describe, isPlain } from './check.js';
import { LATEST_TIME, type TimeSource } from './clock.js';
import type { CaptureContext, Context } from './context.js';
import { Deadlines } from './deadlines.js';
import { BpmnError, causesOf, EngineError, messageOf } from './errors.js';
import { Handlers } from './handlers.js';
import { numberOfWait } from './ids.js';
import { OfferedJob } from './job.js';
import type { Link } from './link.js';
import type { Delivery, Loop } from './loop.js';
import { Numbered } from './numbered.js';
import type { Probe } from './probe.js';
import type { ReportedJob } from './reports.js';
import { Running } from './running.js';
import type { Actor } from './types/audit.js';

/** What the jobs need of their engine. */
export interface JobHost {
  clock: TimeSource;
  captureContext: CaptureContext;
  /** The context of `createEngine`. */
  engineContext: Context;
  /** Runs a delivery once the store knows of its jobs. */
  deliver(delivery: Delivery): void;
  onError(error: unknown): void;
  probe?: Probe;
}

/** What a job or user task failed with. */
interface Failure {
  jobId: string;
  cause: unknown;
}

export class Jobs {
  readonly handlers: Handlers;
  readonly running = new Running();
  readonly #link: Link;
  readonly #loop: Loop;
  readonly #host: JobHost;
  readonly #deadlines: Deadlines;
  /** By number, the open jobs that are on their way to a handler or have one at work. The core keeps the others. */
  readonly #open = new Numbered<Attempt>();
  #attemptCount = 0;
  #someUnserved = false;
  #draining = false;
  #someWithheld = false;
  #failure?: Failure;

  constructor(link: Link, loop: Loop, host: JobHost) {
    this.#link = link;
    this.#loop = loop;
    this.#host = host;
    this.handlers = new Handlers(link);
    this.#deadlines = new Deadlines(host.clock, link.timers, () => loop.wake(() => this.checkDeadlines()));
  }

  get busy(): boolean {
    return this.#open.size > 0;
  }

  /** A drain has kept a job from its handler, and left it for the next engine. */
  get someWithheld(): boolean {
    return this.#someWithheld;
  }

  /** When the next handler runs out of time, or Infinity. */
  get nextDeadline(): number {
    return this.#deadlines.next;
  }

  handle(registration: Registration): () => void {
    this.handlers.add(registration);
    this.#serveWaitingAgain();
    if (this.#someUnserved) {
      this.#loop.command((core) => {
        const address = core.jobs();
        const jobs = address === 0 ? [] : this.#link.reader.report(address).jobs!;
        const unserved = jobs.filter(({ number }) => !this.#open.get(number));
        this.#someUnserved = false;
        this.#admit(unserved, false);
      });
    }
    return () => {
      if (this.handlers.remove(registration)) this.#serveWaitingAgain();
    };
  }

  /** Takes the new jobs of a report. They get the caller's context only if nothing but that call can have made them. */
  admit(jobs: ReportedJob[]): void {
    this.#admit(jobs, this.#loop.ranOnlyForCaller);
  }

  cancel(ids: string[]): void {
    // All are closed before any is aborted, because an abort listener may call the engine.
    const attempts = ids.flatMap((id) => this.#close(numberOfWait(id)) ?? []);
    for (const attempt of attempts) this.running.abort(attempt);
  }

  /** For a restore or a stop, after which no result counts. */
  abortAll(): void {
    this.#open.takeAll();
    this.#someUnserved = false;
    this.handlers.takeWaiting();
    if (!this.#link.isOpen) this.#deadlines.clear();
    this.running.abortAll();
  }

  /** From now on no handler is called. */
  stopStarting(): void {
    this.#draining = true;
    for (const attempt of this.handlers.takeWaiting()) this.#serve(attempt);
  }

  /** Call this within a command. The model's timers that are due fire before any handler is timed out. */
  checkDeadlines(): void {
    if (this.nextDeadline === Infinity) return;
    const now = this.#host.clock.now();
    if (this.nextDeadline > now) return;
    this.#loop.enqueue(() => {
      while (this.#deadlines.next <= now) this.#timeOut(this.#deadlines.first!);
    });
  }

  /** What the job that has just failed threw. An instance that this fails is in the very next report. */
  takeFailure(): Failure | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  complete(id: string, variables: unknown, actor?: Actor): void {
    const json = this.#link.encode(variables);
    this.#loop.command(
      actingAs(actor, (core) => {
        core.complete(id, json);
        this.#close(numberOfWait(id));
      }),
    );
  }

  fail(id: string, error: unknown, actor?: Actor): void {
    const business = error instanceof BpmnError ? error : undefined;
    const json = this.#link.encode(business?.variables);
    const message = business ? business.message : messageOf(error);
    const causes = JSON.stringify(causesOf(error));
    this.#loop.command(
      actingAs(actor, (core) => {
        core.fail(id, business && String(business.code), message, json, causes);
        this.#failure = { jobId: id, cause: error };
        this.#close(numberOfWait(id));
      }),
    );
  }

  /** Registers the jobs at once, so that one which closes before the delivery never reaches a handler. */
  #admit(jobs: ReportedJob[], isForCaller: boolean): void {
    const attempts = jobs.map((job) => {
      const context = isForCaller ? this.#host.captureContext() : this.#host.engineContext;
      const attempt = new Attempt(job, this.#attemptCount++, context);
      this.#open.set(job.number, attempt);
      return attempt;
    });
    this.#host.deliver(() => {
      for (const attempt of attempts) this.#serve(attempt);
    });
  }

  #isOpen(attempt: Attempt): boolean {
    return this.#open.get(attempt.job.number) === attempt;
  }

  #close(number: number): Attempt | undefined {
    const attempt = this.#open.take(number);
    attempt?.queue?.delete(attempt);
    return attempt;
  }

  /** After a change of handlers, a waiting job may belong to another one, or have room. */
  #serveWaitingAgain(): void {
    const attempts = this.handlers.takeWaiting();
    if (attempts.length === 0) return;
    this.#loop.command(() =>
      this.#loop.enqueue(() => {
        for (const attempt of attempts) this.#serve(attempt);
      }),
    );
  }

  #serve(attempt: Attempt): void {
    if (!this.#isOpen(attempt)) return;
    const pool = this.handlers.poolFor(attempt.job);
    if (!pool) {
      this.#close(attempt.job.number);
      this.#someUnserved = true;
    } else if (this.#draining) {
      this.#close(attempt.job.number);
      this.#someWithheld = true;
    } else if (pool.hasRoom && pool.waiting.size === 0) {
      this.#start(attempt, pool);
    } else {
      attempt.queue = pool.waiting;
      pool.waiting.add(attempt, attempt.number);
    }
  }

  #startWaiting(pool: Pool): void {
    while (pool.hasRoom && pool.waiting.first) {
      const attempt = pool.waiting.first;
      pool.waiting.delete(attempt);
      this.#start(attempt, pool);
    }
  }

  #start(attempt: Attempt, pool: Pool): void {
    this.running.add(attempt, pool);
    attempt.context(() => this.#callHandler(attempt, pool));
  }

  #callHandler(attempt: Attempt, pool: Pool): void {
    const { handler } = pool.registration!;
    let result;
    try {
      const deadline = pool.timeout === Infinity ? Infinity : this.#host.clock.now() + pool.timeout;
      const job = new OfferedJob(attempt);
      result = this.#host.probe ? this.#host.probe.callHandler(handler, job) : handler(job);
      if (typeof result?.then === 'function') {
        if (deadline <= LATEST_TIME && this.#link.isOpen) this.#deadlines.add(attempt, deadline);
        Promise.resolve(result).then(
          (value) => this.#settled(attempt, true, value),
          (error) => this.#settled(attempt, false, error),
        );
        return;
      }
    } catch (error) {
      this.running.delete(attempt);
      return this.#answer(attempt, false, error);
    }
    this.running.delete(attempt);
    this.#answer(attempt, true, result);
  }

  #settled(attempt: Attempt, succeeded: boolean, value: unknown): void {
    this.#deadlines.delete(attempt);
    const pool = this.running.delete(attempt);
    // Without a pool the attempt has timed out, and its place was freed then.
    if (!pool || (!this.#isOpen(attempt) && pool.waiting.size === 0)) return;
    this.#loop.resumeCommands(() => {
      this.#answer(attempt, succeeded, value);
      this.#passOnPlace(pool);
    });
  }

  #timeOut(attempt: Attempt): void {
    const { id, type } = attempt.job;
    const message = `the handler of the job '${id}' (${type}) did not return within its timeout`;
    const error = new EngineError('JOB_TIMED_OUT', message, { details: { jobId: id } });
    this.#deadlines.delete(attempt);
    this.#passOnPlace(this.running.delete(attempt)!);
    attempt.context(() => {
      // The attempt fails first, so that an abort listener cannot complete it.
      this.#answer(attempt, false, error);
      abort(attempt, error);
    });
  }

  /** This is a delivery, so it comes after the core has taken the last answer and cancelled what that cancels. */
  #passOnPlace(pool: Pool): void {
    if (pool.waiting.size > 0) this.#loop.enqueue(() => this.#startWaiting(pool));
  }

  #completeJob({ number }: ReportedJob, variables: unknown): void {
    const json = this.#link.encode(variables);
    this.#loop.command((core) => {
      core.completeJob(number, json);
      this.#close(number);
    });
  }

  #refuseResult({ id, number }: ReportedJob): void {
    this.#loop.command((core) => {
      core.refuseResult(id);
      this.#close(number);
    });
  }

  /** Whatever the handler gave, its job closes. */
  #answer(attempt: Attempt, succeeded: boolean, value: unknown): void {
    if (!this.#isOpen(attempt)) return;
    const { job } = attempt;
    try {
      if (!succeeded) this.fail(job.id, value);
      else if (value === undefined || isPlain(value)) this.#completeJob(job, value);
      else throw new Error(`it must be a plain object or undefined, found ${describe(value)}`);
    } catch (refusal) {
      try {
        if (refusal instanceof EngineError && refusal.details?.limit === 'memoryBytes') this.#refuseResult(job);
        else this.fail(job.id, `the handler's ${succeeded ? 'result' : 'error'} is refused: ${messageOf(refusal)}`);
      } catch (error) {
        this.#close(job.number);
        this.#host.onError(error);
      }
    }
  }
}
