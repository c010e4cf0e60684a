import type { Diagnostic, Duration, Variables } from './values.js';

/**
 * Does a job. It returns nothing, or a plain object of variables to commit; any other result fails the job, and so
 * does throwing. Throw a `BpmnError` to give the failure a code.
 *
 * `Input` and `Output` are your word for what it reads and returns. The engine does not check them.
 */
export type Handler<Input = Variables, Output = Variables | void> = (job: Job<Input>) => Output | Promise<Output>;

/** A handler with any `Input`. It is declared as a method, because only a method's parameter may be narrowed. */
export type AnyHandler = { handle(job: Job): ReturnType<Handler> }['handle'];

/** The limits of one handler. */
export interface HandlerOptions {
  /** The handler works on at most so many jobs at once. The others wait, oldest first. */
  concurrency?: number;
  /**
   * How long one call may take, on the engine's clock. Then its signal aborts, its place is free, and the attempt has
   * failed with `JOB_TIMED_OUT`.
   */
  timeout?: Duration;
}

/** Work that a task hands to your code. */
export interface Job<Input = Variables> {
  /** Stays the same through retries and restores, so it can be an idempotency key. `complete` and `fail` take it. */
  id: string;
  type: string;
  instanceId: string;
  elementId: string;
  /** Counted from 1. */
  attempt: number;
  /** Within a loop or multi-instance: the ordinal of the nearest one, from 0. */
  iteration?: number;
  /** A copy of all that the task can read. */
  variables: Input;
  /** Fixed settings from the model. */
  headers: Record<string, string>;
  /** Aborts when the task is cancelled, the handler times out, or the engine is restored or stops. The result is then ignored. */
  signal: AbortSignal;
}

/** What the handler of an ad-hoc sub-process returns. An empty answer waits for the next run to end. */
export interface AdHocAnswer {
  /** Each starts a run: the element and all that follows it. The variables are local to that run. */
  activate?: { elementId: string; variables?: Variables }[];
  /** Committed as a task's result is. */
  variables?: Variables;
  /** First cancels all that is under way in the sub-process. */
  cancelRemaining?: boolean;
  /** It is not asked again, and the sub-process completes once nothing is under way. */
  done?: boolean;
}

/** An item of the variable `adHocSubProcessElements`: an element that can be started. */
export interface AdHocElement {
  elementId: string;
  elementName?: string;
  documentation?: string;
  properties?: Record<string, string | null>;
  /** One for each `fromAi` in its input mappings. `name` is a path, such as `toolCall.city`. */
  parameters?: { name: string; description?: string; type?: string; schema?: Variables; options?: Variables }[];
}

/** One thing that a live instance waits for. */
export type Wait = {
  id: string;
  instanceId: string;
  elementId: string;
  /** The element's label. */
  elementName?: string;
  trackId?: string;
  iteration?: number;
  /** When it opened. Missing for what format 1 stored. */
  since?: number;
} & (
  | { kind: 'job'; type: string; variables: Variables }
  | {
      kind: 'user';
      variables: Variables;
      assignee?: string;
      candidateGroups?: string[];
      candidateUsers?: string[];
      formKey?: string;
      /** In milliseconds since 1970. */
      due?: number;
      followUp?: number;
      priority?: number;
    }
  | { kind: 'message'; name: string; key?: string }
  | { kind: 'signal'; name: string }
  | { kind: 'timer'; due: number }
  | { kind: 'condition'; expression: string }
  | {
      kind: 'join';
      arrived: string[];
      missing: string[];
      /** It changes as other tokens move, so the waits in events do not have it. */
      lacks?: Lack;
    }
  | { kind: 'incident'; error: Diagnostic }
  | { kind: 'choice'; flows: string[]; multiple: boolean; unanswered?: Unanswered[] }
  | {
      kind: 'trigger';
      /** At an ad-hoc sub-process with nothing to do: the ids that `activate` takes. `complete` ends it. */
      elements?: string[];
    }
  | { kind: 'pause' }
);

/** What a join still waits for. */
export interface Lack {
  /** The incoming flows on which it awaits a token. Only a parallel join awaits one that no token can reach. */
  flows: string[];
  /** How many more tokens it needs. A join that waits for whichever can still come has no such number. */
  count?: number;
  /** At a complex join, the condition that must be true besides. */
  condition?: string;
}

/** A condition that left a choice open, and why it gave neither true nor false. */
export type Unanswered = { flowId: string; expression: string } & (
  | { reason: 'null' | 'notBoolean' | 'unusable' }
  | { reason: 'unset'; variable: string }
  | { reason: 'failed'; message: string }
);

/** One thing that can happen next. */
export interface Move {
  /**
   * A ready token takes its turn; a paused token begins its work; a timer fires, due or not; a job, user task or awaited
   * event is completed without variables; a job or user task throws an error that something catches; a choice is made;
   * an ad-hoc sub-process that asks what comes next starts the element. There a `wait` says that it is done.
   */
  kind: 'token' | 'pause' | 'timer' | 'wait' | 'error' | 'choice' | 'activate';
  /** The timer of a start event has none. */
  instanceId?: string;
  elementId: string;
  trackId?: string;
  /** The wait that it ends. A ready token has none. */
  waitId?: string;
  /** Of a timer. */
  due?: number;
  /** Of an error. One without a code is for an event that catches all. */
  code?: string;
  /** Of a choice. */
  flows?: string[];
}
