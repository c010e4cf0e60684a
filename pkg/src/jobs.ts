// Gives jobs to handlers, and their results to the core.
import { describe, isRecord } from './check.js';
import { BpmnError, messageOf } from './errors.js';
import { abort, OfferedJob, type Attempt } from './job.js';
import type { Link } from './link.js';
import type { Delivery, Loop } from './loop.js';
import type { ReportedJob } from './reports.js';
import type { Handler } from './types/work.js';

/** `setTimeout` takes a longer delay as none. */
const MAX_DELAY = 2 ** 31 - 1;

export class Jobs {
  readonly #link: Link;
  readonly #loop: Loop;
  readonly #onError: (error: unknown) => void;
  readonly #deliver: (delivery: Delivery) => void;
  readonly #handlers = new Map<string, { handler: Handler }>();
  /** Open jobs that are queued for a handler or have one at work. Those that found none are left to the core. */
  readonly #open = new Map<string, Attempt>();
  /** Handlers that have not returned, whether or not their jobs are still open. */
  readonly #running = new Map<Attempt, Promise<void> | undefined>();
  #someUnserved = false;
  #failure?: { cause: unknown; message: string };

  constructor(link: Link, loop: Loop, onError: (error: unknown) => void, deliver: (delivery: Delivery) => void) {
    this.#deliver = deliver;
    this.#link = link;
    this.#loop = loop;
    this.#onError = onError;
  }

  get busy(): boolean {
    return this.#open.size > 0;
  }

  handle(type: string, handler: Handler): () => void {
    const entry = { handler };
    this.#handlers.set(type, entry);
    this.announce();
    if (this.#someUnserved) {
      this.#loop.command((core) => {
        const offers = (this.#link.reader.report(core.jobs()).jobs ?? []).filter(({ id }) => !this.#open.has(id));
        this.#someUnserved = false;
        this.admit(offers);
      });
    }
    return () => {
      if (this.#handlers.get(type) === entry) this.#handlers.delete(type);
      this.announce();
    };
  }

  /** Tells the core which jobs a simulation is to offer. */
  announce(): void {
    if (this.#link.isOpen) this.#link.core.serve([...this.#handlers.keys()]);
  }

  /** Registers jobs at once, so that one which closes before the delivery never reaches a handler. */
  admit(offers: ReportedJob[]): void {
    const attempts = offers.map(({ id }): Attempt => ({ id }));
    for (const attempt of attempts) this.#open.set(attempt.id, attempt);
    this.#deliver(() => attempts.forEach((attempt, index) => this.#serve(attempt, offers[index]!)));
  }

  cancel(ids: string[]): void {
    const attempts = ids.flatMap((id) => this.#open.get(id) ?? []);
    for (const id of ids) this.#open.delete(id);
    attempts.forEach(abort);
  }

  abortAll(): void {
    this.#open.clear();
    this.#someUnserved = false;
    [...this.#running.keys()].forEach(abort);
  }

  /** Waits for the handlers to return, and gives the job ids of those that do not. */
  async drain(timeout: number): Promise<string[]> {
    // A handler that closes the engine has yet to return its promise.
    await Promise.resolve();
    if (this.#running.size > 0) {
      let timer;
      const expiry = new Promise((resolve) => (timer = setTimeout(resolve, Math.min(timeout, MAX_DELAY))));
      await Promise.race([expiry, Promise.all([...this.#running.values()].filter((end) => end !== undefined))]);
      clearTimeout(timer);
    }
    return [...new Set([...this.#running.keys()].map(({ id }) => id))];
  }

  /** What the job that has just failed threw. An instance that this fails is in the very next report. */
  takeFailure(): { cause: unknown; message: string } | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  complete(id: string, variables: unknown): void {
    const json = this.#link.encode(variables);
    this.#loop.command((core) => {
      core.complete(id, json);
      this.#open.delete(id);
    });
  }

  fail(id: string, error: unknown): void {
    const business = error instanceof BpmnError ? error : undefined;
    const json = this.#link.encode(business?.variables);
    const message = business ? business.message : messageOf(error);
    this.#loop.command((core) => {
      core.fail(id, business && String(business.code), message, json);
      this.#failure = { cause: error, message };
      this.#open.delete(id);
    });
  }

  #isOpen(attempt: Attempt): boolean {
    return this.#open.get(attempt.id) === attempt;
  }

  #serve(attempt: Attempt, offer: ReportedJob): void {
    if (!this.#isOpen(attempt)) return;
    const handlers = this.#handlers;
    const { handler } = handlers.get(offer.type) ?? handlers.get(offer.elementId) ?? handlers.get('*') ?? {};
    if (!handler) {
      this.#open.delete(attempt.id);
      this.#someUnserved = true;
      return;
    }
    this.#running.set(attempt, undefined);
    let result;
    try {
      result = handler(new OfferedJob(attempt, offer));
      if (typeof result?.then === 'function') return this.#await(attempt, Promise.resolve(result));
    } catch (error) {
      return this.#answer(attempt, false, error);
    }
    this.#answer(attempt, true, result);
  }

  #await(attempt: Attempt, result: Promise<unknown>): void {
    const end = (succeeded: boolean) => (value: unknown) => {
      this.#running.delete(attempt);
      if (this.#isOpen(attempt)) this.#loop.resume(() => this.#answer(attempt, succeeded, value));
    };
    this.#running.set(attempt, result.then(end(true), end(false)));
  }

  /** Whatever the handler gave, its job closes. */
  #answer(attempt: Attempt, succeeded: boolean, value: unknown): void {
    this.#running.delete(attempt);
    if (!this.#isOpen(attempt)) return;
    try {
      if (!succeeded) this.fail(attempt.id, value);
      else if (value === undefined || isPlain(value)) this.complete(attempt.id, value);
      else throw new Error(`it must be a plain object or undefined, found ${describe(value)}`);
    } catch (refusal) {
      try {
        this.fail(attempt.id, `the handler's ${succeeded ? 'result' : 'error'} is refused: ${messageOf(refusal)}`);
      } catch (error) {
        this.#open.delete(attempt.id);
        this.#onError(error);
      }
    }
  }
}

function isPlain(value: unknown): boolean {
  const prototype: unknown = isRecord(value) && Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
