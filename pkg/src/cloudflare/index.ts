// `bpmn-wasm/cloudflare`: an engine in a Durable Object.
import { DurableObject } from 'cloudflare:workers';
import { startOptions } from '../arguments.js';
import { isRecord, text } from '../check.js';
import { BpmnError, EngineError, invalid } from '../errors.js';
import type { Actor } from '../types/audit.js';
import type { InstanceSelector, MigrationPlan, MigrationResult, Modification } from '../types/changes.js';
import type { Engine, Instance } from '../types/engine.js';
import type { EngineOptions, StartOptions } from '../types/options.js';
import type { DeployedVersion, Inspection, InstanceFilter, InstanceSummary } from '../types/queries.js';
import type { Page, TaskFilter, UserTask } from '../types/queries.js';
import type { Message, Receipt, Signal, Variables } from '../types/values.js';
import type { Wait } from '../types/work.js';
import { LEASE } from '../wake.js';
import { forRpc } from './errors.js';
import { Resident } from './resident.js';
import type { DurableOptions, Failure, InstanceStatus, Model } from './types.js';

export { errorCode } from './errors.js';
export type * from './types.js';

/** An id is the key of its outcome, and a key is not split across rows. */
const MAX_ID = 2048;

/**
 * Extend this class, and give it `models`, `handlers` and `options` as fields. Each method answers when the storage
 * has all that the answer tells. The class must be backed by SQLite, and its alarm belongs to the engine.
 */
export abstract class DurableEngine<Env = unknown> extends DurableObject<Env> {
  /** Deployed in this order whenever the object wakes. A changed one becomes a new version, and one that is gone starts no more. */
  protected abstract readonly models: readonly Model[];
  declare protected readonly handlers?: EngineOptions['handlers'];
  declare protected readonly options?: DurableOptions;
  #current?: Resident;

  /** If the `id` is that of a live or remembered instance of this process, nothing starts and that one is described. */
  start(processId: string, variables?: Variables, options?: StartOptions): Promise<InstanceStatus> {
    return this.#call((resident) => {
      const { id } = startOptions(options, 'options');
      if (id !== undefined && id.length > MAX_ID)
        throw invalid(`options.id must have at most ${MAX_ID} characters`, 'options.id');
      const known = id === undefined ? undefined : resident.status(id);
      if (!known) return resident.start(processId, variables, options);
      if (known.processId === processId) return known;
      throw new EngineError('ALREADY_EXISTS', `'${id}' is an instance of the process '${known.processId}'`);
    });
  }

  publish(event: Message | Signal): Promise<Receipt> {
    return this.#call((resident) => {
      if (isRecord(event)) resident.admit(event.variables);
      return resident.engine.publish(event);
    });
  }

  complete(waitId: string, variables?: Variables, options?: Actor): Promise<void> {
    return this.#call((resident) => resident.engine.complete(waitId, resident.admit(variables), options));
  }

  fail(waitId: string, failure: Failure, options?: Actor): Promise<void> {
    return this.#call((resident) => {
      const error = errorOf(failure);
      if (error instanceof BpmnError) resident.admit(error.variables);
      resident.engine.fail(waitId, error, options);
    });
  }

  activate(
    instanceId: string,
    elementId: string,
    variables?: Variables,
    options?: { trackId?: string },
  ): Promise<void> {
    return this.#call(({ engine }) => engine.activate(instanceId, elementId, variables, options));
  }

  retry(incidentId: string, variables?: Variables, options?: Actor): Promise<void> {
    return this.#call((resident) => resident.engine.retry(incidentId, resident.admit(variables), options));
  }

  skip(incidentId: string, variables?: Variables, options?: Actor): Promise<void> {
    return this.#call((resident) => resident.engine.skip(incidentId, resident.admit(variables), options));
  }

  migrate(instances: readonly string[] | InstanceSelector, plan?: MigrationPlan): Promise<MigrationResult> {
    return this.#call(({ engine }) => engine.migrate(instances, plan));
  }

  modify(instanceId: string, change: Modification): Promise<void> {
    return this.#call((resident) => {
      if (isRecord(change)) resident.admit(change.variables);
      return resident.engine.modify(instanceId, change);
    });
  }

  setVariables(instanceId: string, variables: Variables, options?: Actor): Promise<void> {
    return this.#call((resident) => live(resident.engine, instanceId).setVariables(resident.admit(variables), options));
  }

  /** Does nothing to an instance that has ended and is remembered. */
  cancel(instanceId: string, options?: Actor): Promise<void> {
    return this.#call((resident) => {
      if (resident.status(instanceId)?.endedAt === undefined) live(resident.engine, instanceId).cancel(options);
    });
  }

  waiting(filter?: { instanceId?: string; elementId?: string; kind?: Wait['kind'] }): Promise<Wait[]> {
    return this.#call(({ engine }) => engine.waiting(filter));
  }

  tasks(filter?: TaskFilter): Promise<Page<UserTask>> {
    return this.#call(({ engine }) => engine.tasks(filter));
  }

  assign(waitId: string, assignee: string | null, options?: Actor & { ifUnassigned?: boolean }): Promise<void> {
    return this.#call(({ engine }) => engine.assign(waitId, assignee, options));
  }

  /** Without `history`, only live instances. */
  find(filter?: InstanceFilter): Promise<Page<InstanceSummary>> {
    return this.#call(({ engine }) => engine.find(filter));
  }

  /** Without `history`, only a live instance. */
  inspect(instanceId: string): Promise<Inspection | undefined> {
    return this.#call(({ engine }) => engine.inspect(instanceId));
  }

  /** Removes an ended instance's history and its outcome, so its id can start again. */
  forget(instanceId: string): Promise<void> {
    return this.#call((resident) => resident.forget(instanceId));
  }

  deployments(): Promise<DeployedVersion[]> {
    return this.#call(({ engine }) => engine.deployments());
  }

  /** Undefined if there was no such instance, or it ended more than `keepOutcomes` ago. */
  status(instanceId: string): Promise<InstanceStatus | undefined> {
    return this.#call((resident) => resident.status(instanceId));
  }

  /** It does not wait for handlers: only one alarm runs at a time, and a timer may be there to interrupt them. */
  async alarm(): Promise<void> {
    try {
      await this.#resident().ring();
    } catch (error) {
      // The platform would give up after six retries, and the timers would be lost until the next call.
      await this.ctx.storage.setAlarm(Date.now() + (this.#current?.lease ?? LEASE));
      (this.options?.onError ?? console.error)(error);
    }
  }

  async #call<T>(action: (resident: Resident) => T | Promise<T>): Promise<T> {
    try {
      const resident = this.#resident();
      return await resident.call(() => action(resident));
    } catch (error) {
      throw forRpc(error);
    }
  }

  /** Not the constructor's work: it runs before a due alarm, which it must leave alone, and before the fields are set. */
  #resident(): Resident {
    if (!this.#current?.isUsable()) {
      const { models, handlers, options } = this;
      this.#current = new Resident(this.ctx, { models, handlers, options });
    }
    return this.#current;
  }
}

function live(engine: Engine, id: string): Instance {
  const instance = engine.instance(id);
  if (!instance) throw new EngineError('NOT_FOUND', `there is no live instance '${id}'`);
  return instance;
}

function errorOf(failure: unknown): unknown {
  const isBusiness = isRecord(failure) || (failure instanceof Error && failure.name === 'BpmnError');
  const { code, message, variables } = (isBusiness ? failure : {}) as Exclude<Failure, string>;
  return code === undefined ? failure : new BpmnError(text(code, 'failure.code'), message, variables);
}
