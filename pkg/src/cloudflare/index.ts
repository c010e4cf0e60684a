// `bpmn-wasm/cloudflare`: an engine in a Durable Object.
import { DurableObject } from 'cloudflare:workers';
import { startOptions } from '../arguments.js';
import { isRecord, text } from '../check.js';
import { BpmnError, EngineError, invalid } from '../errors.js';
import type { Engine, Instance } from '../types/engine.js';
import type { StartOptions } from '../types/options.js';
import type { Message, Receipt, Signal, Variables } from '../types/values.js';
import type { Handler, Wait } from '../types/work.js';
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
  /** Deployed in this order whenever the object wakes. A changed one becomes a new version. */
  protected abstract readonly models: readonly Model[];
  declare protected readonly handlers?: Record<string, Handler>;
  declare protected readonly options?: DurableOptions;
  #current?: { resident: Resident; opened: Promise<void> };

  /** If the `id` is that of a live or remembered instance of this process, nothing starts and that one is described. */
  start(processId: string, variables?: Variables, options?: StartOptions): Promise<InstanceStatus> {
    return this.#call((resident) => {
      const { id } = startOptions(options, 'options');
      if (id !== undefined && id.length > MAX_ID)
        throw invalid(`options.id must have at most ${MAX_ID} characters`, 'options.id');
      const known = id === undefined ? undefined : resident.status(id);
      if (!known) return resident.status(resident.engine.start(processId, variables, options).id)!;
      if (known.processId === processId) return known;
      throw new EngineError('ALREADY_EXISTS', `'${id}' is an instance of the process '${known.processId}'`);
    });
  }

  publish(event: Message | Signal): Promise<Receipt> {
    return this.#call(({ engine }) => engine.publish(event));
  }

  complete(waitId: string, variables?: Variables): Promise<void> {
    return this.#call(({ engine }) => engine.complete(waitId, variables));
  }

  fail(waitId: string, failure: Failure): Promise<void> {
    return this.#call(({ engine }) => engine.fail(waitId, errorOf(failure)));
  }

  activate(
    instanceId: string,
    elementId: string,
    variables?: Variables,
    options?: { trackId?: string },
  ): Promise<void> {
    return this.#call(({ engine }) => engine.activate(instanceId, elementId, variables, options));
  }

  retry(incidentId: string, variables?: Variables): Promise<void> {
    return this.#call(({ engine }) => engine.retry(incidentId, variables));
  }

  setVariables(instanceId: string, variables: Variables): Promise<void> {
    return this.#call(({ engine }) => live(engine, instanceId).setVariables(variables));
  }

  /** Does nothing to an instance that has ended and is remembered. */
  cancel(instanceId: string): Promise<void> {
    return this.#call((resident) => {
      if (resident.status(instanceId)?.endedAt === undefined) live(resident.engine, instanceId).cancel();
    });
  }

  waiting(filter?: { instanceId?: string; elementId?: string; kind?: Wait['kind'] }): Promise<Wait[]> {
    return this.#call(({ engine }) => engine.waiting(filter));
  }

  /** Undefined if there was no such instance, or it ended more than `keepOutcomes` ago. */
  status(instanceId: string): Promise<InstanceStatus | undefined> {
    return this.#call((resident) => resident.status(instanceId));
  }

  /** It does not wait for handlers: only one alarm runs at a time, and a timer may be there to interrupt them. */
  async alarm(): Promise<void> {
    try {
      await (await this.#resident()).resume();
    } catch (error) {
      // The platform would give up after six retries, and the timers would be lost until the next call.
      await this.ctx.storage.setAlarm(Date.now() + (this.#current?.resident.lease ?? LEASE));
      (this.options?.onError ?? console.error)(error);
    }
  }

  async #call<T>(action: (resident: Resident) => T): Promise<T> {
    try {
      const resident = await this.#resident();
      try {
        return action(resident);
      } finally {
        // A refusal too can tell of a change that another call has only just made.
        await resident.engine.flush();
      }
    } catch (error) {
      throw forRpc(error);
    }
  }

  /** Not the constructor's work: it runs before a due alarm, which it must leave alone, and before the fields are set. */
  async #resident(): Promise<Resident> {
    if (!this.#current || this.#current.resident.hasStopped) {
      const resident = new Resident(this.ctx, this.handlers, this.options);
      this.#current = { resident, opened: resident.open(this.models) };
    }
    const { resident, opened } = this.#current;
    await opened;
    return resident;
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
