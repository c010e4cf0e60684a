// The objects that stand for instances. The core forgets an instance when it ends; its handle keeps the outcome.
import { actingAs, actorOptions } from './actor.js';
import { EngineError, type ErrorCode } from './errors.js';
import type { Link } from './link.js';
import type { Loop } from './loop.js';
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

/** The part of a handle that the engine writes to. */
interface State {
  processId: string;
  status: Instance['status'];
  lastVariables?: Variables;
  error?: EngineError;
  /** Each settles a promise that `finished` has given. */
  waiters?: (() => void)[];
}

export class Instances {
  readonly #link: Link;
  readonly #loop: Loop;
  readonly #afterWrite: AfterWrite;
  readonly #live = new Map<string, { handle: Instance; state: State }>();

  constructor(link: Link, loop: Loop, afterWrite: AfterWrite) {
    this.#afterWrite = afterWrite;
    this.#link = link;
    this.#loop = loop;
  }

  /** An instance has one handle for as long as it lives. */
  handleOf(id: string, processId: string): Instance {
    let entry = this.#live.get(id);
    if (!entry) {
      const state: State = { processId, status: 'active', lastVariables: undefined, error: undefined };
      entry = { handle: new Handle(id, state, this.#link, this.#loop, this.#afterWrite), state };
      this.#live.set(id, entry);
    }
    return entry.handle;
  }

  end({ instanceId, status, variables, error }: Outcome, thrown?: { cause: unknown }): void {
    const fault = error && new EngineError(error.code as ErrorCode, error.message, { ...thrown, diagnostics: [error] });
    this.#end(instanceId, status, variables, fault);
  }

  /** After a restore, each handle goes on with the instance of its id, if there is one. */
  reconcile(): void {
    for (const [id, { state }] of this.#live) {
      const restored = this.#link.core.instance(id) as Identity | null;
      if (restored) state.processId = restored.processId;
      else this.#end(id, 'failed', {}, new EngineError('DISCARDED', `the restored snapshot has no instance '${id}'`));
    }
  }

  /** Call this once the link is closed. */
  close(): void {
    for (const { state } of this.#live.values()) notify(state);
    this.#live.clear();
  }

  #end(id: string, status: Outcome['status'], variables: Variables, error?: EngineError): void {
    const state = this.#live.get(id)?.state;
    if (!state) return;
    this.#live.delete(id);
    state.status = status;
    state.lastVariables = variables;
    state.error = error;
    notify(state);
  }
}

function notify({ waiters }: State): void {
  if (!waiters) return;
  for (const settle of waiters) settle();
}

/** The handle of an instance that has ended never calls the core, because a new instance may have taken its id. */
class Handle implements Instance {
  readonly id: string;
  readonly #state: State;
  readonly #link: Link;
  readonly #loop: Loop;
  readonly #afterWrite: AfterWrite;
  #finished?: Promise<Ending>;

  constructor(id: string, state: State, link: Link, loop: Loop, afterWrite: AfterWrite) {
    this.#afterWrite = afterWrite;
    this.id = id;
    this.#state = state;
    this.#link = link;
    this.#loop = loop;
  }

  get processId(): string {
    return this.#state.processId;
  }

  get status(): Instance['status'] {
    return this.#state.status;
  }

  get error(): EngineError | undefined {
    return this.#state.error;
  }

  get variables(): Variables {
    const last = this.#state.lastVariables;
    const json = last ? JSON.stringify(last) : this.#link.call((core) => core.variables(this.id));
    return JSON.parse(json) as Variables;
  }

  get finished(): Promise<Ending> {
    this.#link.timers.renew();
    // A promise ends with its request too, so the one that an earlier request got would never settle.
    if (this.#link.timers.endWithRequest) this.#finished = undefined;
    this.#finished ??= new Promise((resolve, reject) => {
      const settle = (): void => {
        const { status, error } = this.#state;
        if (status === 'active') return reject(this.#link.refusal!);
        this.#afterWrite((failure) => {
          if (failure || status === 'failed') reject(failure ?? error!);
          else resolve({ status, variables: this.variables });
        });
      };
      if (this.status === 'active' && this.#link.isOpen) (this.#state.waiters ??= []).push(settle);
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
    return this.#link.waiting({ instanceId: this.id });
  }

  setVariables(variables: Variables, options?: Actor): void {
    const actor = actorOptions(options, 'options');
    const json = this.#link.encode(variables);
    if (this.status !== 'active') throw new EngineError('NOT_FOUND', `the instance '${this.id}' has ended`);
    this.#loop.command(actingAs(actor, (core) => core.setVariables(this.id, json)));
  }

  cancel(options?: Actor): void {
    const actor = actorOptions(options, 'options');
    if (this.status === 'active') this.#loop.command(actingAs(actor, (core) => core.cancel(this.id)));
  }
}
