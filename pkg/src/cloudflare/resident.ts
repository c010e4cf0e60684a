// The engine that lives in an object, from its first call until an eviction or a failed write.
import { callable, fields, list, record } from '../check.js';
import { duration } from '../clock.js';
import { engineOf } from '../engine.js';
import engineModule from '../engine.wasm';
import { invalid } from '../errors.js';
import { storeFailure } from '../journal.js';
import { createLoader } from '../modules.js';
import { plainPlatform } from '../platform.js';
import type { Report } from '../reports.js';
import { Runtime } from '../runtime.js';
import sandboxModule from '../sandbox.wasm';
import { connect, type ObjectStorage } from '../sqlite/connection.js';
import { sqliteStore } from '../sqlite/index.js';
import type { Engine } from '../types/engine.js';
import type { Clock, Store } from '../types/options.js';
import type { Handler } from '../types/work.js';
import { LEASE } from '../wake.js';
import { Alarm, type AlarmStorage } from './alarm.js';
import { Outbox } from './outbox.js';
import { Outcomes } from './outcomes.js';
import type { DurableOptions, InstanceStatus, Model } from './types.js';

export interface Context {
  storage: ObjectStorage & AlarmStorage;
  waitUntil(work: Promise<unknown>): void;
}

const load = createLoader({ engine: () => engineModule, sandbox: () => sandboxModule });

/** For what the engine checks itself. */
const unchecked = <T>(value: unknown): T => value as T;

const durableOptions = fields<DurableOptions>({
  keepOutcomes: duration,
  lease: duration,
  forward: callable,
  onFault: unchecked,
  limits: unchecked,
  onError: unchecked,
  inclusiveJoin: unchecked,
});

export class Resident {
  readonly engine: Engine;
  readonly #context: Context;
  readonly #options: DurableOptions;
  readonly #runtime: Runtime;
  readonly #alarm: Alarm;
  readonly #clock: Clock;
  /** Of the live instances, by id: an instance's end does not name its process. */
  readonly #processes = new Map<string, string>();
  #outcomes!: Outcomes;
  #outbox?: Outbox;
  /** What the engine last asked for. */
  #wake = Infinity;

  constructor(context: Context, handlers: Record<string, Handler> | undefined, options: DurableOptions | undefined) {
    this.#context = context;
    this.#options = durableOptions(options, 'options');
    const { onFault = 'incident', limits, onError } = this.#options;
    this.#clock = {
      now: () => Date.now(),
      wakeAt: (time) => {
        this.#wake = time ?? Infinity;
        this.#arm();
      },
    };
    const served = Object.entries(record(handlers ?? {}, 'handlers')).map(([name, handler]) => [
      name,
      this.#keptAlive(callable(handler, `handlers.${name}`)),
    ]);
    const settings = { onFault, limits, onError, clock: this.#clock, store: this.#store() };
    this.#runtime = new Runtime(load, { ...settings, handlers: Object.fromEntries(served) as unknown }, plainPlatform);
    this.#alarm = new Alarm(context.storage, this.#runtime.report);
    this.engine = engineOf(this.#runtime);
  }

  get hasStopped(): boolean {
    return this.#runtime.link.refusal !== undefined;
  }

  get lease(): number {
    return this.#clock.lease ?? LEASE;
  }

  async open(models: readonly Model[]): Promise<void> {
    try {
      const sources = list(unchecked<Model>)(models, 'models');
      await this.#runtime.open();
      this.#openTables();
      for (const { id, processId } of this.engine.instances()) this.#processes.set(id, processId);
      const types = this.#outbox ? (['instance.started', 'message.thrown'] as const) : (['instance.started'] as const);
      this.#runtime.observe([...types], (report) => this.#note(report));
      for (const source of sources) {
        const document = source instanceof ArrayBuffer ? new Uint8Array(source) : source;
        await this.engine.deploy(document, { inclusiveJoin: this.#options.inclusiveJoin });
      }
      await this.resume();
    } catch (error) {
      // If the store is what failed, closing fails with it.
      await this.engine.close().catch(() => {});
      throw error;
    }
  }

  /** Does whatever is due, and sets the alarm for the rest. To do so again is harmless. */
  async resume(): Promise<void> {
    this.#alarm.forget();
    this.engine.tick();
    await this.engine.flush();
    this.#outcomes.removeExpired();
    this.#send();
  }

  status(id: string): InstanceStatus | undefined {
    const live = this.engine.instance(id);
    if (!live) return this.#outcomes.get(id);
    return { id, processId: live.processId, status: 'active', variables: live.variables };
  }

  #openTables(): void {
    const { keepOutcomes = 'P7D', lease = LEASE, forward } = this.#options;
    const { link, report } = this.#runtime;
    const keep = keepOutcomes === Infinity ? Infinity : link.milliseconds(keepOutcomes, 'options.keepOutcomes');
    this.#clock.lease = link.milliseconds(lease, 'options.lease');
    if (this.lease === 0) throw invalid('options.lease must be more than 0', 'options.lease');
    try {
      const sql = connect(this.#context.storage);
      this.#outcomes = new Outcomes(sql, keep);
      this.#outbox = forward && new Outbox(sql, { forward, onError: report, lease: this.lease });
    } catch (cause) {
      throw storeFailure('read', cause);
    }
  }

  #store(): Store {
    const onWrite = (): void => {
      this.#outcomes.write();
      this.#outbox?.write();
    };
    const records = sqliteStore(this.#context.storage, { onWrite });
    return {
      load: () => records.load(),
      write: async (changes) => {
        const durable = records.write(changes);
        const thrown = this.#outbox?.committed();
        // Nothing has been awaited, so the platform commits the alarm together with the records.
        this.#arm();
        await durable;
        this.#send(thrown);
      },
    };
  }

  #note({ events = [], outcomes = [] }: Report): void {
    for (const event of events) {
      if (event.type === 'instance.started') this.#processes.set(event.instanceId, event.processId);
      if (event.type === 'message.thrown') this.#outbox?.add(event);
    }
    for (const { instanceId: id, status, variables, error } of outcomes) {
      this.#outcomes.add({ id, processId: this.#processes.get(id)!, status, variables, error });
      this.#processes.delete(id);
    }
  }

  #send(keys?: string[]): void {
    const attempts = this.#outbox?.send(keys) ?? [];
    for (const attempt of attempts) this.#context.waitUntil(attempt.then(() => this.#arm()));
    this.#arm();
  }

  #arm(): void {
    if (this.hasStopped) return;
    this.#alarm.set(Math.min(this.#wake, this.#outcomes.nextExpiry, this.#outbox?.nextAttempt ?? Infinity));
  }

  #keptAlive(handler: Handler): Handler {
    return (job) => {
      const result = handler(job);
      if (result instanceof Promise) this.#context.waitUntil(result.catch(() => {}));
      return result;
    };
  }
}
