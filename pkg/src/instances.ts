// The objects that stand for instances. The core forgets an instance when it ends; its handle keeps the outcome.
import { actingAs, actorOptions } from './actor.js';
import { EngineError, type ErrorCode } from './errors.js';
import type { Link } from './link.js';
import type { Loop } from './loop.js';
import { Numbered } from './numbered.js';
import type { Outcome } from './reports.js';
import type { Instance } from './types/engine.js';
import type { Actor } from './types/audit.js';
import type { Variables } from './types/values.js';
import type { Wait } from './types/work.js';

/** A live instance, as the core describes it. */
export interface Identity {
  id: string;
  processId: string;
}

/** Runs an action once the store has all that has happened so far. If it never will, the action gets the reason. */
export type AfterWrite = (action: (failure?: Error) => void) => void;

type Ending = Awaited<Instance['finished']>;

/** What all handles of an engine share. */
interface Host {
  link: Link;
  loop: Loop;
  afterWrite: AfterWrite;
}

interface End {
  status: Outcome['status'];
  variables: Variables;
  error?: EngineError;
}

export class Instances {
  readonly #host: Host;
  /** By the number of the instance, which is quicker to look up than its id. */
  readonly #live = new Numbered<Handle>();

  constructor(link: Link, loop: Loop, afterWrite: AfterWrite) {
    this.#host = { link, loop, afterWrite };
  }

  /** A live instance has one handle for as long as it lives. */
  handleOf(id: string, processId: string, number = this.#host.link.core.instanceNumber(id)!): Instance {
    let handle = this.#live.get(number);
    if (!handle) {
      handle = new Handle(id, processId, this.#host);
      this.#live.set(number, handle);
    }
    return handle;
  }

  end({ number, status, variables, error }: Outcome, thrown?: { cause: unknown }): void {
    const handle = this.#live.take(number);
    if (!handle) return;
    const fault = error && new EngineError(error.code as ErrorCode, error.message, { ...thrown, diagnostics: [error] });
    Handle.settle(handle, { status, variables, error: fault });
  }

  /** Call this when an instance has been migrated to another process. */
  setProcess(id: string, processId: string): void {
    const number = this.#host.link.core.instanceNumber(id);
    const handle = number === undefined ? undefined : this.#live.get(number);
    if (handle) Handle.setProcess(handle, processId);
  }

  /** After a restore, each handle goes on with the instance of its id, if there is one. */
  reconcile(): void {
    const { core } = this.#host.link;
    for (const handle of this.#live.takeAll()) {
      const restored = core.instance(handle.id) as Identity | null;
      if (restored) {
        Handle.setProcess(handle, restored.processId);
        this.#live.set(core.instanceNumber(handle.id)!, handle);
      } else {
        const error = new EngineError('DISCARDED', `the restored snapshot has no instance '${handle.id}'`);
        Handle.settle(handle, { status: 'failed', variables: {}, error });
      }
    }
  }

  /** Call this once the link is closed. */
  close(): void {
    for (const handle of this.#live.takeAll()) Handle.settle(handle, undefined);
  }
}

/**
 * The handle of an instance that has ended never calls the core, because a new instance may have taken its id. The
 * engine writes to a handle through static methods, which users do not see among its own.
 */
class Handle implements Instance {
  readonly id: string;
  readonly #host: Host;
  #processId: string;
  #end?: End;
  #finished?: Promise<Ending>;
  /** Each settles a promise that `finished` has given. */
  #waiters?: (() => void)[];

  constructor(id: string, processId: string, host: Host) {
    this.id = id;
    this.#processId = processId;
    this.#host = host;
  }

  static setProcess(handle: Handle, processId: string): void {
    handle.#processId = processId;
  }

  /** Without an end, the engine has stopped while the instance was active. */
  static settle(handle: Handle, end: End | undefined): void {
    handle.#end = end;
    if (!handle.#waiters) return;
    for (const settle of handle.#waiters) settle();
  }

  get processId(): string {
    return this.#processId;
  }

  get status(): Instance['status'] {
    return this.#end?.status ?? 'active';
  }

  get error(): EngineError | undefined {
    return this.#end?.error;
  }

  get variables(): Variables {
    const last = this.#end?.variables;
    const json = last ? JSON.stringify(last) : this.#host.link.call((core) => core.variables(this.id));
    return JSON.parse(json) as Variables;
  }

  get finished(): Promise<Ending> {
    this.#host.link.timers.renew();
    // A promise ends with its request too, so the one that an earlier request got would never settle.
    if (this.#host.link.timers.endWithRequest) this.#finished = undefined;
    this.#finished ??= new Promise((resolve, reject) => {
      const settle = (): void => {
        const { status, error } = this;
        if (status === 'active') return reject(this.#host.link.refusal!);
        this.#host.afterWrite((failure) => {
          if (failure || status === 'failed') reject(failure ?? error!);
          else resolve({ status, variables: this.variables });
        });
      };
      if (this.status === 'active' && this.#host.link.isOpen) (this.#waiters ??= []).push(settle);
      else settle();
    });
    return this.#finished;
  }

  /** The members are getters, which `JSON.stringify` would not see. */
  toJSON(): object {
    const { id, processId, status, variables, error } = this;
    return { id, processId, status, variables, error: error && { code: error.code, message: error.message } };
  }

  waiting(): Wait[] {
    if (this.status !== 'active') return [];
    return this.#host.link.waiting({ instanceId: this.id });
  }

  setVariables(variables: Variables, options?: Actor): void {
    const actor = actorOptions(options, 'options');
    const json = this.#host.link.encode(variables);
    if (this.status !== 'active') throw new EngineError('NOT_FOUND', `the instance '${this.id}' has ended`);
    this.#host.loop.command(actingAs(actor, (core) => core.setVariables(this.id, json)));
  }

  cancel(options?: Actor): void {
    const actor = actorOptions(options, 'options');
    if (this.status === 'active') this.#host.loop.command(actingAs(actor, (core) => core.cancel(this.id)));
  }
}
