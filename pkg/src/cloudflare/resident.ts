// The engine that lives in an object, from the first call until an eviction, a failure or the freeing of its memory.
import * as takes from '../arguments.js';
import { engineOf } from '../engine.js';
import engineModule from '../engine.wasm';
import { EngineError, invalid } from '../errors.js';
import { storeFailure, type Change } from '../journal.js';
import { createLoader } from '../modules.js';
import { plainPlatform, type Platform } from '../platform.js';
import type { Report } from '../reports.js';
import { Runtime } from '../runtime.js';
import sandboxModule from '../sandbox.wasm';
import type { MigrationPlan } from '../types/changes.js';
import type { Engine } from '../types/engine.js';
import type { EventType } from '../types/events.js';
import type { HistoryWrite } from '../types/history.js';
import type { Clock, StartOptions, Store } from '../types/options.js';
import type { Variables } from '../types/values.js';
import type { Handler } from '../types/work.js';
import { LEASE } from '../wake.js';
import { Alarm } from './alarm.js';
import { Feed } from './feed.js';
import { CALL_BYTES, COPIES_IN_A_CALL, ENGINE_BYTES, measure, SHARED_BYTES } from './limits.js';
import { deployModels, migrateToLatest } from './models.js';
import { durableOptions } from './options.js';
import { Outbox } from './outbox.js';
import { Outcomes } from './outcomes.js';
import { Records, type Storage } from './records.js';
import { Rest } from './rest.js';
import { Seat } from './seat.js';
import type { DurableOptions, InstanceStatus } from './types.js';

export interface Context {
  id: { toString(): string };
  storage: Storage;
  waitUntil(work: Promise<unknown>): void;
}

/** The fields of a `DurableEngine`, not yet checked. */
export type Fields = Record<'models' | 'handlers' | 'options', unknown>;

const load = createLoader({ engine: () => engineModule, sandbox: () => sandboxModule });

/** An object at work is woken after each lease. If two and this much more pass without that, it has been evicted. */
const ALARM_DELAY = 60_000;

export class Resident {
  readonly engine: Engine;
  readonly #context: Context;
  readonly #options: DurableOptions;
  readonly #runtime: Runtime;
  readonly #seat: Seat;
  readonly #records: Records;
  readonly #alarm: Alarm;
  readonly #rest: Rest;
  readonly #clock: Clock;
  readonly #opened: Promise<void>;
  /** Of the live instances, by id: an instance's end does not name its process. */
  readonly #processes = new Map<string, string>();
  #outcomes!: Outcomes;
  #outbox?: Outbox;
  #feed?: Feed;
  /** What the engine last asked for. */
  #wake = Infinity;
  /** How many calls of `#resume` are under way. */
  #resuming = 0;
  /** An instance has ended or migrated since the versions that nobody needs were last removed. */
  #hasAnyLeftItsVersion = false;

  constructor(context: Context, { models, handlers = {}, options }: Fields) {
    this.#context = context;
    this.#options = durableOptions(options, 'options');
    this.#seat = new Seat(context.id.toString());
    this.#records = new Records(context.storage, this.#seat.texts);
    this.#clock = {
      now: () => Date.now(),
      wakeAt: (time) => {
        this.#wake = time ?? Infinity;
        this.#setAlarm();
      },
    };
    const { onFault = 'incident', timeZone, history, onDamaged, limits, onError } = this.#options;
    const fitting = { ...limits, memoryBytes: limits?.memoryBytes ?? ENGINE_BYTES };
    const served = takes
      .handlers(handlers, 'handlers')
      .map(({ name, handler, concurrency, timeout }) => [
        name,
        { handler: this.#keptAlive(handler), concurrency, timeout },
      ]);
    const settings = {
      timeZone,
      history,
      onFault,
      onDamaged,
      limits: fitting,
      onError,
      clock: this.#clock,
      store: this.#store(),
    };
    const platform: Platform = { ...plainPlatform, openCore: (...request) => this.#seat.open(...request) };
    this.#runtime = new Runtime(load, { ...settings, handlers: Object.fromEntries(served) as unknown }, platform);
    this.#alarm = new Alarm(context.storage, this.#runtime.report);
    this.engine = engineOf(this.#runtime);
    this.#rest = new Rest(
      () => this.#idle(),
      () => this.#onRest(),
    );
    this.#opened = this.#open(models);
  }

  get lease(): number {
    return this.#clock.lease ?? LEASE;
  }

  /** Says whether it can take another call. If its memory or its storage is gone, this stops it. */
  isUsable(): boolean {
    if (this.#hasStopped) return false;
    if (this.#seat.isLost) this.#runtime.abandon(new EngineError('ENGINE_FAILED', "the engine's memory is gone"));
    else if (this.#records.wereDeleted) this.#runtime.abandon(storeFailure('written', 'deleteAll() has emptied it'));
    return !this.#hasStopped;
  }

  /** Answers when the storage has all that the answer tells. */
  call<T>(action: () => T | Promise<T>): Promise<T> {
    return this.#task(async () => {
      await this.#opened;
      try {
        return await action();
      } finally {
        // A refusal too can tell of a change that another call has only just made.
        await this.engine.flush();
      }
    });
  }

  ring(): Promise<void> {
    return this.#task(async () => {
      await this.#opened;
      await this.#resume();
    });
  }

  /** Makes room for the variables of a call and gives them back, or refuses them if they are too large. */
  admit<T>(variables: T): T {
    const variableBytes = this.#options.limits?.variableBytes ?? CALL_BYTES;
    const length = measure(variables, { ...this.#runtime.link.limits, variableBytes });
    this.#seat.makeRoomFor(COPIES_IN_A_CALL * length);
    return variables;
  }

  /** Starts an instance, unless the other objects of the isolate are at work with all of its memory. */
  start(processId: string, variables?: Variables, options?: StartOptions): InstanceStatus {
    if (this.#seat.isCrowdedOut) {
      const message = `other objects of this isolate are at work with over ${SHARED_BYTES} bytes; try again later`;
      throw new EngineError('LIMIT_EXCEEDED', message, { details: { limit: 'memoryBytes' } });
    }
    return this.status(this.engine.start(processId, this.admit(variables), options).id)!;
  }

  status(id: string): InstanceStatus | undefined {
    const live = this.engine.instance(id);
    if (!live) return this.#outcomes.get(id);
    return { id, processId: live.processId, status: 'active', variables: live.variables };
  }

  /** Removes an ended instance's outcome as well as its history. */
  async forget(id: string): Promise<void> {
    await this.engine.forget(id);
    await this.engine.flush();
    this.#outcomes.forget(id);
  }

  get #hasStopped(): boolean {
    return this.#runtime.link.refusal !== undefined;
  }

  async #open(models: unknown): Promise<void> {
    const runtime = this.#runtime;
    try {
      await runtime.open();
      this.#openTables();
      for (const { id, processId } of this.engine.instances()) this.#processes.set(id, processId);
      runtime.observe(this.#observedTypes(), (report) => this.#note(report));
      await deployModels(runtime.link, models, this.#options);
      const { migrateOnWake = false } = this.#options;
      await this.#resume(migrateOnWake === true ? {} : migrateOnWake || undefined);
    } catch (error) {
      runtime.abandon(error as EngineError);
      this.#seat.free();
      throw error;
    }
  }

  /** Undefined stands for all. */
  #observedTypes(): EventType[] | undefined {
    const { forward, onEvents, eventTypes } = this.#options;
    if (onEvents && !eventTypes) return undefined;
    const types = new Set(eventTypes).add('instance.started').add('instance.migrated');
    if (forward) types.add('message.thrown');
    return [...types];
  }

  #openTables(): void {
    const { keepOutcomes = 'P7D', lease = LEASE, forward, onEvents, eventTypes } = this.#options;
    if (eventTypes && !onEvents) throw invalid('options.eventTypes needs options.onEvents', 'options.eventTypes');
    const { link, report } = this.#runtime;
    const keep = keepOutcomes === Infinity ? Infinity : link.milliseconds(keepOutcomes, 'options.keepOutcomes');
    this.#clock.lease = link.milliseconds(lease, 'options.lease');
    if (this.lease === 0) throw invalid('options.lease must be more than 0', 'options.lease');
    try {
      const { sql } = this.#records;
      this.#outcomes = new Outcomes(sql, keep);
      this.#outbox = forward && new Outbox(sql, { forward, onError: report, lease: this.lease });
      this.#feed = onEvents && new Feed(sql, { onEvents, eventTypes, onError: report, lease: this.lease });
    } catch (cause) {
      throw storeFailure('read', cause);
    }
  }

  /**
   * Does whatever is due. The alarm is set once, at the end. Until then, what is due has its alarm still in the storage
   * or ringing, and the platform repeats an alarm that a crash cuts short.
   */
  async #resume(migration?: MigrationPlan): Promise<void> {
    this.#resuming++;
    try {
      await this.#alarm.read();
      if (migration) await migrateToLatest(this.engine, migration, this.#runtime.report);
      this.engine.tick();
      await this.engine.flush();
      // While the history is being swept, the engine asks for an alarm, which an idle object should not pay for.
      const { history, jobs, loop } = this.#runtime;
      if (history?.expiry?.busy && !jobs.busy && !loop.unfinished) await this.#runtime.idle(false);
      this.#outcomes.removeExpired();
      this.#forward();
    } finally {
      this.#resuming--;
    }
    this.#setAlarm();
  }

  #store(): Store {
    const { history } = this.#records;
    return {
      load: () => this.#load(),
      write: (changes, session) => this.#write(changes, session?.history?.()),
      close: () => this.#seat.free(),
      findHistory: (query) => history.find(query),
      readHistory: (instanceId) => history.read(instanceId),
      oldestHistory: (limit) => history.oldest(limit),
    };
  }

  #load(): Map<string, string> {
    const records = this.#records.load();
    let length = 0;
    for (const text of records.values()) length += text.length;
    this.#seat.makeRoomFor(length);
    return records;
  }

  async #write(changes: Change[], history?: HistoryWrite): Promise<void> {
    const writeMore = (): void => {
      this.#outcomes.write();
      this.#outbox?.write();
      this.#feed?.write();
    };
    if (!this.#records.areStored && !history?.entries.length && this.#emptyFrom() <= Date.now()) {
      this.#records.holdBack(changes);
      // There is nothing to write, but this forgets the outcomes that are not to be kept.
      return writeMore();
    }
    const durable = this.#records.write(changes, () => {
      if (history) this.#records.history.apply(history);
      writeMore();
    });
    const thrown = this.#outbox?.committed();
    this.#feed?.committed();
    // Nothing has been awaited, so the platform commits the alarm together with the records.
    this.#setAlarm(false);
    this.#weigh();
    await durable;
    this.#forward(thrown);
  }

  #note({ events = [], outcomes = [] }: Report): void {
    for (const event of events) {
      if (event.type === 'instance.started') this.#processes.set(event.instanceId, event.processId);
      if (event.type === 'instance.migrated') {
        this.#processes.set(event.instanceId, event.processId);
        this.#hasAnyLeftItsVersion = true;
      }
      if (event.type === 'message.thrown') this.#outbox?.add(event);
      this.#feed?.add(event);
    }
    for (const { instanceId: id, status, variables, error } of outcomes) {
      this.#outcomes.add({ id, processId: this.#processes.get(id)!, status, variables, error });
      this.#processes.delete(id);
      this.#hasAnyLeftItsVersion = true;
    }
  }

  /** Passes on the events, and these messages, or by default all that are due. */
  #forward(keys?: string[]): void {
    const attempts = this.#outbox?.send(keys) ?? [];
    const feeding = this.#feed?.send(() => this.isUsable());
    if (feeding) attempts.push(feeding);
    for (const attempt of attempts) {
      this.#context.waitUntil(this.#task(() => attempt.then(() => this.#setAlarm())));
    }
  }

  /** From when the object holds nothing but its models, if nothing else happens. Infinity is never. */
  #emptyFrom(): number {
    if (!this.#outcomes.isEmpty || this.#outbox?.isEmpty === false) return Infinity;
    if (this.#feed?.isEmpty === false || (this.#runtime.history && !this.#records.history.isEmpty)) return Infinity;
    return this.#runtime.link.core.emptyFrom() ?? Infinity;
  }

  /** While handlers run, the engine asks for a later lease at every call. That is not worth setting the alarm again. */
  #setAlarm(mayPostpone = !this.#runtime.jobs.busy): void {
    if (this.#resuming > 0 || this.#hasStopped || this.#seat.isLost) return;
    let time = Math.min(this.#wake, this.#outcomes.nextExpiry, this.#outbox?.nextAttempt ?? Infinity);
    time = Math.min(time, this.#feed?.nextAttempt ?? Infinity);
    // Messages and their ids expire without a timer, but the object has to wake to free itself after the last.
    const emptyFrom = this.#emptyFrom();
    if (emptyFrom > Date.now()) time = Math.min(time, emptyFrom);
    if (mayPostpone) this.#alarm.set(time);
    else this.#alarm.setNoLaterThan(time);
  }

  #weigh(): void {
    this.#seat.weigh(this.#runtime.link.core.heldBytes());
  }

  async #task<T>(work: () => Promise<T>): Promise<T> {
    this.#rest.begin();
    this.#seat.use(2 * this.lease + ALARM_DELAY);
    try {
      return await work();
    } finally {
      this.#rest.end().catch((error: unknown) => {
        if (!this.#hasStopped) this.#runtime.report(error);
      });
    }
  }

  /** Resolves when the engine is idle, and has let go of the versions that only ended instances needed. */
  async #idle(): Promise<void> {
    await this.#runtime.idle(true);
    while (this.#hasAnyLeftItsVersion) {
      this.#hasAnyLeftItsVersion = false;
      this.#runtime.loop.command((core) => core.removeUnlisted());
      await this.#runtime.idle(true);
    }
  }

  /** Now the engine's memory may be freed. The storage is freed at once, if it holds nothing but the models. */
  async #onRest(): Promise<void> {
    if (!this.isUsable()) return;
    this.#weigh();
    this.#seat.rest();
    if (this.#emptyFrom() > Date.now() || !this.#records.isAllThatIsStored()) return this.#setAlarm();
    this.#runtime.abandon(new EngineError('CLOSED', 'the engine is closed'));
    await this.#records.deleteAll().catch(this.#runtime.report);
  }

  #keptAlive(handler: Handler): Handler {
    return (job) => {
      const result = handler(job);
      if (result instanceof Promise) this.#context.waitUntil(result.catch(() => {}));
      return result;
    };
  }
}
