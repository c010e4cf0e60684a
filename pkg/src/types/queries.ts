import type { EngineEvent } from './events.js';
import type { Diagnostic, Json, Variables } from './values.js';
import type { Wait } from './work.js';

/** A part of a list. */
export interface Page<T> {
  items: T[];
  /** It is there if more follow. Pass it as `after`, with the same filter. */
  next?: string;
}

/** Which part of a list is wanted. */
export interface Paging {
  /** From 1 to 10,000. The default is 50. */
  limit?: number;
  /** The `next` of the page before. */
  after?: string;
}

/** An instance in a list. */
export interface InstanceSummary {
  id: string;
  processId: string;
  version: number;
  /** Its correlation key. */
  key?: string;
  parentInstanceId?: string;
  status: 'active' | 'completed' | 'terminated' | 'failed';
  /** Missing, like a wait's `since`, for what format 1 stored. */
  startedAt?: number;
  endedAt?: number;
  /** How many are open. */
  incidents: number;
}

/** The filter of `find`. An instance must match all that is given. */
export interface InstanceFilter<ProcessId extends string = string> extends Paging {
  processId?: ProcessId;
  version?: number;
  status?: InstanceSummary['status'];
  key?: string | number;
  /** The id of an element at which it has a wait. */
  waitingAt?: string;
  hasIncident?: boolean;
  /** In milliseconds since 1970. Neither bound is itself included. */
  startedAfter?: number;
  startedBefore?: number;
}

/** All that is known of one instance. It is plain JSON, so that a server can send it to a page. */
export interface Inspection extends InstanceSummary {
  /** The process variables, as they are now or were at the end. */
  variables: Variables;
  /** Why it failed. */
  error?: Diagnostic;
  waits: Wait[];
  /** The XML of the version that it runs, or ended on. */
  document: string;
  /** Oldest first. Empty without `history`. */
  events: EngineEvent[];
}

/** An open user task, with what a task list shows of it. */
export type UserTask = Extract<Wait, { kind: 'user' }> & {
  processId: string;
  /** Fixed settings from the model. */
  headers: Record<string, string>;
  /** The form that the model embeds, as a schema of form-js. */
  form?: Json;
};

/** The filter of `tasks`. A task must match all that is given. */
export interface TaskFilter<ProcessId extends string = string> extends Paging {
  /** Null finds the tasks that nobody has. */
  assignee?: string | null;
  /** Matches a task that lists the user or one of the groups, whether or not somebody has it. */
  candidate?: { user?: string; groups?: readonly string[] };
  processId?: ProcessId;
  instanceId?: string;
  /** In milliseconds since 1970. A task with no due date does not match. */
  dueBefore?: number;
}

/** A deployed version of a process. */
export interface DeployedVersion {
  processId: string;
  name?: string;
  version: number;
  /** How many live instances run on it. */
  instances: number;
  /** The types of its jobs, but for those that an expression computes. */
  jobTypes: string[];
}
