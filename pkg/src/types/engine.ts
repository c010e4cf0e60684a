import type { EngineError } from '../errors.js';
import type { Actor } from './audit.js';
import type { InstanceSelector, MigrationPlan, MigrationResult, Modification } from './changes.js';
import type { EngineEvent, EventType } from './events.js';
import type { HandlerName, ModelNames, NameOf } from './names.js';
import type { DeployOptions, Settle, StartOptions } from './options.js';
import type {
  DeployedVersion,
  Inspection,
  InstanceFilter,
  InstanceSummary,
  Page,
  TaskFilter,
  UserTask,
} from './queries.js';
import type {
  Deployment,
  Duration,
  Json,
  Message,
  Receipt,
  Reference,
  Signal,
  Snapshot,
  Stats,
  Variables,
} from './values.js';
import type { AnyHandler, HandlerOptions, Move, Wait } from './work.js';

/**
 * Runs processes. A call that changes something also moves the tokens and tells the listeners before it returns.
 * There are two exceptions, and `idle` waits for both: a very long run goes on in a later task, and the events of a
 * call from a listener or handler queue behind those being delivered.
 */
export interface Engine<Models extends ModelNames = ModelNames> {
  /**
   * Deploys every executable process of a BPMN document or every decision of a DMN document, or none and rejects with
   * all the errors. A changed document makes new versions; live instances stay on theirs.
   */
  deploy(this: void, source: string | Uint8Array, options?: DeployOptions): Promise<Deployment>;
  /** Removes one version of a process, or all, or a decision. Throws `IN_USE` if a live instance needs it. */
  undeploy(this: void, processId: string, version?: number): void;
  /** Lists the names that tie a process to handlers, publishers and other documents. The default `version` is the latest. */
  references(this: void, processId: NameOf<Models, 'processId'>, version?: number): Reference[];
  /** Starts an instance. A fault in the model fails the instance, and is not thrown here. */
  start(this: void, processId: NameOf<Models, 'processId'>, variables?: Variables, options?: StartOptions): Instance;
  /**
   * Gives a message to the matching wait that opened first, or else to a start event, or else to the inbox. Gives a
   * signal to every wait and start event of its name.
   */
  publish(this: void, event: Message<NameOf<Models, 'message'>> | Signal<NameOf<Models, 'signal'>>): Receipt;
  /** Adds a listener, and returns a function that removes it. Naming `types` saves the cost of all other events. */
  subscribe<T extends EventType = EventType>(
    this: void,
    listener: (event: Extract<EngineEvent, { type: T }>) => void,
    filter?: { types?: readonly T[]; instanceId?: string },
  ): () => void;

  /**
   * Sets the handler for a job type, an element id or `'*'`, which a job tries in that order. Jobs that were waiting
   * for one are served now. Returns a function that removes it.
   */
  handle(this: void, type: HandlerName<Models>, handler: AnyHandler, options?: HandlerOptions): () => void;
  /** Lists what live instances wait for, oldest first. */
  waiting<K extends Wait['kind'] = Wait['kind']>(
    this: void,
    filter?: { instanceId?: string; elementId?: string; kind?: K },
  ): Extract<Wait, { kind: K }>[];
  /** Completes a job, user task or pause, or fires an awaited event. An ad-hoc sub-process's job takes an `AdHocAnswer`. */
  complete(this: void, waitId: string, variables?: Variables, options?: Actor): void;
  /** Fails a job or user task, just as a handler does by throwing `error`. */
  fail(this: void, waitId: string, error: unknown, options?: Actor): void;
  /** Lists open user tasks, oldest first. */
  tasks(this: void, filter?: TaskFilter<NameOf<Models, 'processId'>>): Page<UserTask>;
  /** Gives a user task to somebody, or to nobody. With `ifUnassigned`, a task that somebody else has gives `IN_USE`. */
  assign(this: void, waitId: string, assignee: string | null, options?: Actor & { ifUnassigned?: boolean }): void;
  /**
   * Starts an element that has no incoming flow, in the ad-hoc sub-process around it. If that is active more than once
   * in the instance, `trackId` names a token at or in the one that is meant.
   */
  activate(
    this: void,
    instanceId: string,
    elementId: string,
    variables?: Variables,
    options?: Actor & { trackId?: string },
  ): void;
  /** In a simulation, sends the token at a `choice` along these of the flows that it offers. */
  choose(this: void, choiceId: string, flowIds: readonly string[]): void;
  /**
   * From now on tokens pause in these elements, and in no others: entered, with boundary events armed and the work not
   * begun. `complete` lets one go on. Tokens that are paused already stay so.
   */
  pauseAt(this: void, elementIds: readonly string[] | 'all'): void;
  /**
   * Lists all that can happen next: ready tokens, then paused tokens, then the ways in which the other waits can end.
   * Tokens that are paused in the `held` elements are left out, and a signal does not wait for them.
   */
  moves(this: void, options?: { held?: readonly string[] }): Move[];
  /** Makes one of the `moves`. As after any call, the tokens then go on until they wait or pause. */
  step(this: void, move: Move): void;
  /** Repeats the step that caused an incident. First it sets `variables` where the token reads them, local ones too. */
  retry(this: void, incidentId: string, variables?: Variables, options?: Actor): void;
  /** Leaves the activity of an incident as if its work had given these variables. */
  skip(this: void, incidentId: string, variables?: Variables, options?: Actor): void;
  /**
   * Moves live instances to another version. Each moves whole, or stays untouched and is listed with the reasons. Other
   * work goes on meanwhile. It resolves once the store has the result.
   */
  migrate(
    this: void,
    instances: readonly string[] | InstanceSelector<NameOf<Models, 'processId'>>,
    plan?: MigrationPlan<NameOf<Models, 'processId'>>,
  ): Promise<MigrationResult>;
  /** Cancels tokens and starts others. A refusal is `INVALID_ARGUMENT` with diagnostics, and changes nothing. */
  modify(this: void, instanceId: string, change: Modification): Promise<void>;
  /** Finds an instance that has not ended. */
  instance(this: void, id: string): Instance | undefined;
  /** Lists the instances that have not ended, oldest first. */
  instances(this: void, filter?: { processId?: NameOf<Models, 'processId'> }): Instance[];
  /** Lists instances, newest first. Without `history`, only live ones. */
  find(this: void, filter?: InstanceFilter<NameOf<Models, 'processId'>>): Promise<Page<InstanceSummary>>;
  /** Describes the latest instance with this id. Without `history`, only a live one. */
  inspect(this: void, instanceId: string): Promise<Inspection | undefined>;
  /** Removes the history of every instance that had this id. While one is live, it rejects with `IN_USE`. */
  forget(this: void, instanceId: string): Promise<void>;
  /** Lists every deployed version of every process. */
  deployments(this: void): DeployedVersion[];

  /** The time on the engine's clock, in milliseconds since 1970. */
  readonly now: number;
  /** Moves a manual clock from due time to due time, and waits as `idle` does before each and at the end. */
  advance(this: void, by: Duration, options?: Settle): Promise<void>;
  /** Reads the clock and fires the timers that are due. A host's clock calls this. */
  tick(this: void): void;
  /**
   * Resolves once no token can move, no handler is working on an open job and the store has everything. A handler
   * that awaits this is waiting for itself.
   */
  idle(this: void, options?: Settle): Promise<void>;

  /** Resolves once the store has everything that has happened so far, or rejects with what stopped the engine. */
  flush(this: void): Promise<void>;

  /** Saves all state, with the deployed documents, as a value for `JSON.stringify`. */
  snapshot(this: void): Snapshot;
  /**
   * Replaces all state with a snapshot's, or rejects and keeps it. Running handlers are aborted, and the snapshot's
   * open jobs are offered to the handlers. Listeners and handlers stay. An `Instance` goes on with the restored
   * instance of its id, or else fails with `DISCARDED`.
   */
  restore(this: void, snapshot: Snapshot): Promise<void>;
  /**
   * Stops the engine at once and lets go of its memory; later calls give `CLOSED`. It writes what is pending, aborts
   * running handlers, gives them `timeout` (default 0) to return, and lists the jobs of those that did not. Their results
   * are ignored either way, so the next engine runs those jobs again; `drain` avoids that. With a `timeout`, it rejects
   * with `STORE_FAILED` if the store takes longer than that and longer than half a second.
   */
  close(this: void, options?: { timeout?: Duration }): Promise<{ unfinishedJobs: string[] }>;
  /**
   * Starts no more jobs, lets running handlers finish, stores their results, and closes. Until then every other call
   * works as usual. Handlers that outlast `timeout` (default: none) are aborted, and their jobs are listed. The store
   * then gets the same time for its last write, as with `close`.
   */
  drain(this: void, options?: { timeout?: Duration }): Promise<{ unfinishedJobs: string[] }>;

  /** Evaluates an expression as a model would, and changes nothing. */
  evaluate(this: void, expression: string, variables?: Variables): Promise<Json>;
  /** Evaluates the latest deployed DMN decision with this id, or else this name, and changes nothing. */
  decide(this: void, decisionId: NameOf<Models, 'decision'>, variables?: Variables): Json;
  /** Counts what the engine holds. */
  stats(this: void): Stats;
}

/** One run of a process. It keeps its outcome after the engine has forgotten the instance. */
export interface Instance {
  readonly id: string;
  readonly processId: string;
  readonly status: 'active' | 'completed' | 'terminated' | 'failed';
  /** A copy of the process variables, as they are now or were at the end. */
  readonly variables: Variables;
  /** Why it failed. */
  readonly error?: EngineError;
  /** Rejects if the instance fails or the engine closes first. The promise is made when you first read this. */
  readonly finished: Promise<{ status: 'completed' | 'terminated'; variables: Variables }>;
  /** Lists what it waits for, oldest first. */
  waiting(): Wait[];
  /** Commits process variables. Throws `NOT_FOUND` once it has ended. */
  setVariables(variables: Variables, options?: Actor): void;
  /** Ends it as terminated, unless it has ended already. */
  cancel(): void;
  cancel(options?: Actor): void;
}
