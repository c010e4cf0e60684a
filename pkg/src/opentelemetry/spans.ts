// The spans of one instance and of its activities.
import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Attributes, Context, Span, Tracer } from '@opentelemetry/api';
import type { EngineEvent } from '../types/events.js';
import type { Diagnostic } from '../types/values.js';

export type ElementEvent = Extract<EngineEvent, { type: `${'element' | 'iterations'}.${string}` }>;

/** The elements in which a token can stay. All tasks are among them too. */
const LASTING = new Set([
  'subProcess',
  'adHocSubProcess',
  'transaction',
  'callActivity',
  'intermediateCatchEvent',
  'eventBasedGateway',
]);

export function hasSpan({ elementType = '' }: ElementEvent): boolean {
  return elementType === 'task' || elementType.endsWith('Task') || LASTING.has(elementType);
}

export function setError(span: Span, type: string, message: string): void {
  span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR, message });
}

export function endAs(span: Span, outcome: string): void {
  span.setAttribute('bpmn.outcome', outcome).end();
}

/** What an instance's spans begin with. */
export interface Beginning {
  processId: string;
  /** Those that every span of the instance has. */
  attributes: Attributes;
  parent: Context;
  /** For an instance that was there before this engine, or its last restore: since when the engine has had it. */
  resumedAt?: Date;
}

export class InstanceSpans {
  readonly root: Span;
  readonly #tracer: Tracer;
  readonly #beginning: Beginning;
  /** By the id of their activation. */
  readonly #activities = new Map<number, Span>();
  /** The activation of each open job, by the job's id. */
  readonly #jobs = new Map<string, number>();

  constructor(tracer: Tracer, beginning: Beginning) {
    this.#tracer = tracer;
    this.#beginning = beginning;
    this.root = this.#start(`process ${beginning.processId}`, {}, beginning.parent, beginning.resumedAt);
  }

  /** The span of an activation, or else that of the instance. */
  spanOf(activationId?: number): Span {
    return (activationId === undefined ? undefined : this.#activities.get(activationId)) ?? this.root;
  }

  enter(event: ElementEvent): void {
    if (event.activationId !== undefined) this.#activities.set(event.activationId, this.#startActivity(event));
  }

  leave(event: ElementEvent, outcome: 'completed' | 'cancelled'): void {
    const { activationId = NaN } = event;
    const span = this.#activities.get(activationId) ?? this.#startActivity(event, this.#beginning.resumedAt);
    this.#activities.delete(activationId);
    endAs(span, outcome);
  }

  /** The spans that begin from now on have these attributes. */
  migrate(attributes: Attributes): void {
    Object.assign(this.#beginning.attributes, attributes);
    this.root.addEvent('migrated', attributes);
  }

  jobOpened(jobId: string, activationId?: number): void {
    if (activationId !== undefined) this.#jobs.set(jobId, activationId);
  }

  waitClosed(waitId: string): void {
    this.#jobs.delete(waitId);
  }

  startJob(jobId: string, name: string, attributes: Attributes): Span {
    return this.startWithin(this.#jobs.get(jobId), name, attributes);
  }

  startWithin(activationId: number | undefined, name: string, attributes: Attributes): Span {
    return this.#start(name, attributes, trace.setSpan(ROOT_CONTEXT, this.spanOf(activationId)));
  }

  end(outcome: string, error?: Diagnostic): void {
    const inner = outcome === 'interrupted' ? outcome : 'cancelled';
    for (const span of [...this.#activities.values()].reverse()) endAs(span, inner);
    if (error) setError(this.root, error.code, error.message);
    endAs(this.root, outcome);
  }

  #startActivity(event: ElementEvent, resumedAt?: Date): Span {
    const { elementId, elementName, elementType, iteration, parentActivationId } = event;
    const attributes: Attributes = { 'bpmn.element.id': elementId, 'bpmn.element.type': elementType };
    if (elementName !== undefined) attributes['bpmn.element.name'] = elementName;
    if (iteration !== undefined) attributes['bpmn.iteration'] = iteration;
    const kind = event.type.startsWith('iterations.') ? 'iterations' : elementType;
    const name = `${kind} ${elementName?.replace(/\s+/g, ' ').trim() || elementId}`;
    return this.#start(name, attributes, trace.setSpan(ROOT_CONTEXT, this.spanOf(parentActivationId)), resumedAt);
  }

  #start(name: string, own: Attributes, parent: Context, resumedAt?: Date): Span {
    const attributes = { ...this.#beginning.attributes, ...own };
    if (resumedAt) attributes['bpmn.resumed'] = true;
    return this.#tracer.startSpan(name, { attributes, startTime: resumedAt }, parent);
  }
}
