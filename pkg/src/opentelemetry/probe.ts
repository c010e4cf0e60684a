// Turns what one engine does into spans and measurements.
import { context, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import type { Attributes, Context, Meter, Span, Tracer } from '@opentelemetry/api';
import { BpmnError, messageOf } from '../errors.js';
import type { Identity } from '../instances.js';
import type { Change } from '../journal.js';
import type { Link } from '../link.js';
import type { Probe } from '../probe.js';
import type { Listed } from '../reports.js';
import type { EngineEvent, EventType } from '../types/events.js';
import type { Diagnostic } from '../types/values.js';
import type { Handler, Job } from '../types/work.js';
import { Contexts } from './contexts.js';
import { Instruments, observeGauges } from './metrics.js';
import { endAs, hasSpan, InstanceSpans, setError } from './spans.js';

export interface Tools {
  tracer: Tracer;
  meter: Meter;
  attributes: Attributes;
}

interface Watched {
  id: string;
  processId: string;
  version: number;
  startedAt?: number;
  parentInstanceId?: string;
  /** It is there if the instance was loaded or restored. */
  resumedAt?: Date;
  /** They are made when they are first needed, so that an instance that only waits has none after a restart. */
  spans?: InstanceSpans;
}

type EventOf<Type extends EventType> = Extract<EngineEvent, { type: Type }>;
type Failure = { type: string; message: string; thrown?: Error };
/** Ends the span of a handler's call. Only the first call counts. */
type Finish = (outcome: string, failure?: Failure) => void;

export class EngineProbe implements Probe {
  readonly eventTypes: EventType[] = [
    'instance.started',
    'instance.completed',
    'instance.terminated',
    'instance.failed',
    'instance.migrated',
    'element.entered',
    'element.completed',
    'element.cancelled',
    'iterations.started',
    'iterations.completed',
    'iterations.cancelled',
    'wait.opened',
    'wait.closed',
    'job.failed',
  ];
  readonly #link: Link;
  readonly #tools: Tools;
  readonly #onError: (error: unknown) => void;
  readonly #instruments: Instruments;
  readonly #contexts = new Contexts();
  readonly #instances = new Map<string, Watched>();
  /** By the id of their job. */
  readonly #calls = new Map<string, Finish>();
  #stopGauges?: () => void;

  constructor(link: Link, tools: Tools, onError: (error: unknown) => void) {
    this.#link = link;
    this.#tools = tools;
    this.#onError = onError;
    this.#instruments = new Instruments(tools.meter);
  }

  stateReplaced(records: [key: string, value: string][]): void {
    const link = this.#link;
    this.#guard(() => this.#interrupt());
    const resumedAt = new Date();
    for (const { id } of JSON.parse(link.core.instances()) as Identity[]) {
      const [{ processId, version, startedAt, parentInstanceId }] = JSON.parse(link.core.summary(id)!) as Listed;
      this.#instances.set(id, { id, processId, version, startedAt, parentInstanceId, resumedAt });
    }
    this.#contexts.load(records);
    this.#contexts.keepOnly((id) => this.#instances.has(id));

    const { meter, attributes } = this.#tools;
    const processOf = (id: string): string | undefined => this.#instances.get(id)?.processId;
    this.#stopGauges ??= observeGauges(meter, { link, attributes, processOf });
  }

  note(events: EngineEvent[], isCallers: boolean): void {
    const caller = isCallers ? context.active() : ROOT_CONTEXT;
    // A handler may still be at work on a job that has failed, as after a timeout. The job's wait closes first, which
    // by itself would look like a cancellation.
    for (const event of events) {
      if (event.type !== 'job.failed') continue;
      this.#calls.get(event.jobId)?.('failed', { type: errorTypeOf(event), message: event.message });
    }
    for (const event of events) this.#guard(() => this.#note(event, caller));
  }

  callHandler(handler: Handler, job: Job): ReturnType<Handler> {
    const call = this.#guard(() => this.#beginCall(job));
    if (!call) return handler(job);
    const { span, finish } = call;
    const fail = (error: unknown): void => finish('failed', failureOf(error));
    return context.with(trace.setSpan(context.active(), span), () => {
      try {
        const result = handler(job);
        if (typeof result?.then !== 'function') {
          finish('completed');
          return result;
        }
        // Some thenables, such as query builders, do their work each time that `then` is called.
        const promise = Promise.resolve(result);
        promise.then(() => finish('completed'), fail);
        return promise;
      } catch (error) {
        fail(error);
        throw error;
      }
    });
  }

  changes(): Change[] {
    return this.#contexts.takeChanges();
  }

  async write(changes: Change[], action: () => void | Promise<void>): Promise<void> {
    const { writeDuration, recordsWritten } = this.#instruments;
    const { attributes } = this.#tools;
    const began = performance.now();
    try {
      await action();
    } catch (error) {
      this.#guard(() => writeDuration.record(secondsSince(began), { ...attributes, 'error.type': 'STORE_FAILED' }));
      throw error;
    }
    this.#guard(() => {
      writeDuration.record(secondsSince(began), attributes);
      recordsWritten.add(changes.length, attributes);
    });
  }

  stop(): void {
    this.#guard(() => this.#interrupt());
    this.#stopGauges?.();
  }

  /** A sampler or span processor that throws must not stop a process. */
  #guard<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.#onError(error);
      return undefined;
    }
  }

  /** A span that never ends is never exported. */
  #interrupt(): void {
    const instances = [...this.#instances.values()];
    this.#instances.clear();
    for (const finish of this.#calls.values()) finish('interrupted');
    for (const { spans } of instances) spans?.end('interrupted');
  }

  #note(event: EngineEvent, caller: Context): void {
    if (event.type === 'instance.started') return this.#started(event, caller);
    const instance = 'instanceId' in event ? this.#instances.get(event.instanceId) : undefined;
    if (!instance) return;
    switch (event.type) {
      case 'instance.completed':
        return this.#ended(instance, event.time, 'completed');
      case 'instance.terminated':
        return this.#ended(instance, event.time, 'terminated');
      case 'instance.failed':
        return this.#ended(instance, event.time, 'failed', event.error);
      case 'instance.migrated':
        Object.assign(instance, { processId: event.processId, version: event.version });
        return instance.spans?.migrate({ ...this.#attributesOf(instance), 'bpmn.process.version': event.version });
      case 'element.entered':
      case 'iterations.started': {
        const spans = this.#spansOf(instance, event.parentActivationId);
        if (hasSpan(event)) spans.enter(event);
        break;
      }
      case 'element.completed':
      case 'iterations.completed':
        if (hasSpan(event)) this.#spansOf(instance).leave(event, 'completed');
        break;
      case 'element.cancelled':
      case 'iterations.cancelled':
        if (hasSpan(event)) this.#spansOf(instance).leave(event, 'cancelled');
        break;
      case 'wait.opened':
        return this.#waitOpened(instance, event);
      case 'wait.closed':
        instance.spans?.waitClosed(event.waitId);
        return this.#calls.get(event.waitId)?.('cancelled');
      case 'job.failed': {
        const attributes = { 'bpmn.job.type': event.jobType, 'error.type': errorTypeOf(event) };
        this.#instruments.jobsFailed.add(1, { ...this.#attributesOf(instance), ...attributes });
      }
    }
  }

  #started(event: EventOf<'instance.started'>, caller: Context): void {
    const { instanceId: id, processId, version, time: startedAt, parentInstanceId } = event;
    const instance: Watched = { id, processId, version, startedAt, parentInstanceId };
    this.#instances.set(id, instance);
    this.#instruments.instancesStarted.add(1, this.#attributesOf(instance));
    // Only the first element of a called instance says which activation has called it.
    if (parentInstanceId === undefined) this.#beginSpans(instance, caller);
  }

  #ended(instance: Watched, time: number, outcome: string, error?: Diagnostic): void {
    try {
      this.#spansOf(instance).end(outcome, error);
    } finally {
      this.#instances.delete(instance.id);
      this.#contexts.delete(instance.id);
    }
    if (instance.startedAt === undefined) return;
    const attributes = { ...this.#attributesOf(instance), 'bpmn.outcome': outcome };
    this.#instruments.instanceDuration.record(Math.max(0, time - instance.startedAt) / 1000, attributes);
  }

  #waitOpened(instance: Watched, { wait, activationId }: EventOf<'wait.opened'>): void {
    if (wait.kind === 'job') this.#spansOf(instance).jobOpened(wait.id, activationId);
    if (wait.kind !== 'incident') return;
    const { code, message } = wait.error;
    const attributes = { 'bpmn.element.id': wait.elementId, 'error.type': code };
    this.#instruments.incidentsRaised.add(1, { ...this.#attributesOf(instance), ...attributes });
    // The activity's span stays open until somebody retries, so the incident has one that is exported now.
    const span = this.#spansOf(instance).startWithin(activationId, 'incident', attributes);
    setError(span, code, message);
    span.end();
  }

  /** `callerId` is the activation that has called the instance, if that is known. */
  #spansOf(instance: Watched, callerId?: number): InstanceSpans {
    if (instance.spans) return instance.spans;
    const stored = this.#contexts.get(instance.id);
    if (stored) return this.#beginSpans(instance, trace.setSpanContext(ROOT_CONTEXT, stored));
    const caller = instance.parentInstanceId === undefined ? undefined : this.#instances.get(instance.parentInstanceId);
    const parent = caller && trace.setSpan(ROOT_CONTEXT, this.#spansOf(caller).spanOf(callerId));
    return this.#beginSpans(instance, parent ?? ROOT_CONTEXT);
  }

  #beginSpans(instance: Watched, parent: Context): InstanceSpans {
    const { id, processId, version, resumedAt } = instance;
    const attributes = { ...this.#attributesOf(instance), 'bpmn.process.version': version, 'bpmn.instance.id': id };
    instance.spans = new InstanceSpans(this.#tools.tracer, { processId, attributes, parent, resumedAt });
    if (!this.#contexts.get(id)) this.#contexts.set(id, instance.spans.root.spanContext());
    return instance.spans;
  }

  #beginCall({ id, type, instanceId, elementId, attempt }: Job): { span: Span; finish: Finish } | undefined {
    const instance = this.#instances.get(instanceId);
    if (!instance) return undefined;
    const { jobsRunning, jobDuration } = this.#instruments;
    const own = { 'bpmn.job.id': id, 'bpmn.job.type': type, 'bpmn.job.attempt': attempt, 'bpmn.element.id': elementId };
    const span = this.#spansOf(instance).startJob(id, `job ${type}`, own);
    const attributes = { ...this.#attributesOf(instance), 'bpmn.job.type': type };
    const began = performance.now();
    const finish: Finish = (outcome, failure) => {
      if (this.#calls.get(id) !== finish) return;
      this.#calls.delete(id);
      this.#guard(() => {
        jobsRunning.add(-1, attributes);
        jobDuration.record(secondsSince(began), { ...attributes, 'bpmn.outcome': outcome });
        if (failure?.thrown) span.recordException(failure.thrown);
        if (failure) setError(span, failure.type, failure.message);
        endAs(span, outcome);
      });
    };
    this.#calls.set(id, finish);
    jobsRunning.add(1, attributes);
    return { span, finish };
  }

  /** Those of a measurement. They have few values, so no id of an instance is among them. */
  #attributesOf({ processId }: Watched): Attributes {
    return { ...this.#tools.attributes, 'bpmn.process.id': processId };
  }
}

const secondsSince = (began: number): number => (performance.now() - began) / 1000;

function errorTypeOf({ code, causes: [cause] }: EventOf<'job.failed'>): string {
  return code ?? cause?.code ?? cause?.name ?? 'Error';
}

function failureOf(error: unknown): Failure {
  const message = messageOf(error);
  if (error instanceof BpmnError) return { type: String(error.code), message };
  if (!(error instanceof Error)) return { type: 'Error', message };
  const type = 'code' in error && typeof error.code === 'string' ? error.code : error.name;
  return { type, message, thrown: error };
}
