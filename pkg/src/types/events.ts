import type { Diagnostic, Variables } from './values.js';
import type { Wait } from './work.js';

interface OfInstance {
  instanceId: string;
}

interface AtElement extends OfInstance {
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
 */
export type EngineEvent = { seq: number; time: number } & (
  | (OfInstance & { type: 'instance.started'; processId: string; parentInstanceId?: string })
  | (OfInstance & { type: 'instance.completed'; variables: Variables })
  | (OfInstance & { type: 'instance.terminated' })
  | (OfInstance & { type: 'instance.failed'; error: Diagnostic })
  | (OfInstance & { type: 'instance.stuck'; waits: Wait[] })
  | (AtElement & { type: 'element.entered' })
  | (AtElement & { type: 'element.completed' })
  | (AtElement & { type: 'element.cancelled' })
  | (AtElement & { type: 'flow.taken' })
  | (AtElement & { type: 'track.started'; parentTrackId?: string })
  | (AtElement & { type: 'track.merged'; survivorTrackId: string })
  | (AtElement & { type: 'track.ended'; reason: 'ended' | 'cancelled' | 'failed' | 'discarded' })
  | (OfInstance & { type: 'wait.opened'; wait: Wait })
  | (OfInstance & { type: 'wait.closed'; waitId: string; reason: 'resolved' | 'cancelled' })
  | (OfInstance & { type: 'variables.changed'; paths: string[] })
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

/** The name of a type of event. */
export type EventType = EngineEvent['type'];
