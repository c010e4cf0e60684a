import type { Actor, Cause, MatchedRule } from './audit.js';
import type { Diagnostic, Variables } from './values.js';
import type { Wait } from './work.js';

interface OfInstance {
  instanceId: string;
}

interface InActivation extends OfInstance {
  /** The run of a flow node that it belongs to: the `seq` of that run's `element.entered` or `iterations.started`. */
  activationId?: number;
  /** The run of the sub-process, iterated activity or call activity around that one. */
  parentActivationId?: number;
}

interface AtElement extends InActivation {
  /** The id of a flow node or, for `flow.taken` and `condition.evaluated`, of a sequence flow. */
  elementId: string;
  /** Its label. */
  elementName?: string;
  /** Its XML tag, such as `serviceTask`. */
  elementType?: string;
  trackId?: string;
  iteration?: number;
}

/**
 * What a listener receives. A flow node that runs is entered once, and then either completed or cancelled; a join is
 * entered once each time it fires. `seq` numbers all events, so a filter leaves gaps in it. `time` is the engine's.
 * `actor` is there if the call that made it happen had `by` or `reason`.
 */
export type EngineEvent = { seq: number; time: number; actor?: Actor } & (
  | (OfInstance & {
      type: 'instance.started';
      processId: string;
      version: number;
      key?: string;
      variables: Variables;
      parentInstanceId?: string;
    })
  | (OfInstance & { type: 'instance.completed'; variables: Variables })
  | (OfInstance & { type: 'instance.terminated' })
  | (OfInstance & { type: 'instance.failed'; error: Diagnostic })
  | (OfInstance & { type: 'instance.stuck'; waits: Wait[] })
  | (OfInstance & {
      /** The events before it have the ids of the old version, and those after it the ids of the new one. */
      type: 'instance.migrated';
      processId: string;
      version: number;
      previousProcessId: string;
      previousVersion: number;
      /** The new ids that the plan gave, by the old ones. */
      map: Record<string, string>;
    })
  | (OfInstance & { type: 'instance.modified'; cancel: string[]; startBefore: string[]; startAfter: string[] })
  | (AtElement & { type: 'element.skipped' })
  | (AtElement & { type: 'element.entered' })
  | (AtElement & { type: 'element.completed' })
  | (AtElement & { type: 'element.cancelled' })
  | (AtElement & { type: 'iterations.started' })
  | (AtElement & { type: 'iterations.completed' })
  | (AtElement & { type: 'iterations.cancelled' })
  | (AtElement & { type: 'flow.taken' })
  | (AtElement & { type: 'track.started'; parentTrackId?: string })
  | (AtElement & { type: 'track.merged'; survivorTrackId: string })
  | (AtElement & { type: 'track.ended'; reason: 'ended' | 'cancelled' | 'failed' | 'discarded' })
  | (InActivation & { type: 'wait.opened'; wait: Wait })
  | (InActivation & { type: 'wait.closed'; waitId: string; reason: 'resolved' | 'cancelled' })
  | (InActivation & {
      type: 'variables.changed';
      paths: string[];
      /** The new values of the variables that changed, whole. */
      variables: Variables;
      /** The names among them that belong to an activity, and not to the process. */
      local?: string[];
    })
  | (AtElement & { type: 'task.assigned'; waitId: string; assignee: string | null; previousAssignee: string | null })
  | (AtElement & {
      type: 'job.failed';
      jobId: string;
      jobType: string;
      attempt: number;
      message: string;
      /** That of a `BpmnError`. */
      code?: string;
      /** What was thrown, and then its `cause`, and the `cause` of that. */
      causes: Cause[];
      /** Missing if there is to be no other attempt. */
      nextAttemptAt?: number;
    })
  | (AtElement & {
      type: 'decision.evaluated';
      decisionId: string;
      rules: MatchedRule[];
      /** The task's result, before any output mapping. */
      variables: Variables;
    })
  | (AtElement & { type: 'work.skipped' } & Skip)
  | (AtElement & { type: 'condition.evaluated'; expression: string; result: boolean })
  | (AtElement & {
      type: 'message.thrown';
      name: string;
      id: string;
      key?: string;
      variables: Variables;
      receivers: number;
    })
  | { type: 'message.buffered'; name: string; key?: string }
  | (AtElement & { type: 'message.delivered'; name: string; key?: string })
  | { type: 'message.dropped'; name: string; key?: string; reason: 'expired' | 'full' }
  | (AtElement & { type: 'signal.thrown'; name: string; receivers: number })
  | (AtElement & { type: 'error.thrown'; code?: string; receivers: number })
  | (AtElement & { type: 'escalation.thrown'; code?: string; receivers: number })
  | (AtElement & { type: 'compensation.thrown'; receivers: number })
  | { type: 'engine.restored' }
);

/** Why a simulation has passed over the work of an activity. With `noIterations` the activity runs once. */
export type Skip =
  | { reason: 'unusable' }
  | { reason: 'unset'; variable: string }
  | { reason: 'notDeployed'; called: string }
  | { reason: 'noIterations'; message: string };

/** The name of a type of event. */
export type EventType = EngineEvent['type'];
