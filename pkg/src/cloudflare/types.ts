import type { MigrationPlan } from '../types/changes.js';
import type { Instance } from '../types/engine.js';
import type { EngineEvent, EventType } from '../types/events.js';
import type { DeployOptions, EngineOptions } from '../types/options.js';
import type { Diagnostic, Duration, Variables } from '../types/values.js';

/** A BPMN or DMN document, as Wrangler imports it by a rule of the type `Text` or `Data`. */
export type Model = string | ArrayBuffer | Uint8Array;

/** The settings of a `DurableEngine`. Here `onFault` is `'incident'` by default, and the `limits` fit an isolate. */
export interface DurableOptions
  extends
    Pick<EngineOptions, 'timeZone' | 'history' | 'onFault' | 'onDamaged' | 'limits' | 'onError'>,
    Pick<DeployOptions, 'inclusiveJoin'> {
  /** How long `status` and `start` know an instance after its end. The default is `'P7D'`; `Infinity` is for good. */
  keepOutcomes?: Duration;
  /** How soon work that an eviction cut short, or a failed `forward` or `onEvents`, is taken up again. The default is `'PT30S'`. */
  lease?: Duration;
  /** Gets each message that a model throws, after the write, and again after each `lease` until it does not throw. */
  forward?: (message: ThrownMessage) => unknown;
  /** Gets the events in order, in batches, after their write. A batch is given again until this does not throw. */
  onEvents?: (events: EngineEvent[]) => unknown;
  /** The events that `onEvents` gets. The default is all. */
  eventTypes?: readonly EventType[];
  /** Whenever the object wakes, moves its instances to the latest versions. Those that are refused go to `onError`. */
  migrateOnWake?: boolean | Omit<MigrationPlan, 'to' | 'dryRun'>;
}

/** Pass its `id` on to `publish`, and the receiver drops repeats. */
export type ThrownMessage = Extract<EngineEvent, { type: 'message.thrown' }>;

/** An instance as the storage has it. */
export interface InstanceStatus {
  id: string;
  processId: string;
  status: Instance['status'];
  variables: Variables;
  /** Why it failed. */
  error?: Diagnostic;
  /** In milliseconds since 1970. */
  endedAt?: number;
}

/** With a `code` it is a business error. RPC does not carry a `BpmnError` under every compatibility date. */
export type Failure = string | { code?: string; message?: string; variables?: Variables };
