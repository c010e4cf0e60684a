// Keeps the span context of each live instance in a record of the store, so that its trace outlives the engine.
import { createTraceState, isSpanContextValid, type SpanContext } from '@opentelemetry/api';
import type { Change } from '../journal.js';
import { TRACE_PREFIX } from '../probe.js';

/** A W3C `traceparent`, and after a space the `tracestate`, if there is one. */
const FORMAT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?: (.*))?$/;

export class Contexts {
  readonly #contexts = new Map<string, SpanContext>();
  /** The instances whose record the store has, or is about to have. */
  readonly #stored = new Set<string>();
  readonly #changed = new Set<string>();

  /** A record that cannot be read only costs its instance a new trace. */
  load(records: [key: string, value: string][]): void {
    for (const [key, text] of records) {
      const instanceId = key.slice(TRACE_PREFIX.length);
      const context = parse(text);
      this.#stored.add(instanceId);
      if (context) this.#contexts.set(instanceId, context);
      else this.#changed.add(instanceId);
    }
  }

  get(instanceId: string): SpanContext | undefined {
    return this.#contexts.get(instanceId);
  }

  /** Without an SDK no context is valid, so nothing is stored. */
  set(instanceId: string, context: SpanContext): void {
    if (!isSpanContextValid(context)) return;
    this.#contexts.set(instanceId, context);
    this.#changed.add(instanceId);
  }

  delete(instanceId: string): void {
    this.#contexts.delete(instanceId);
    if (this.#stored.has(instanceId)) this.#changed.add(instanceId);
    else this.#changed.delete(instanceId);
  }

  keepOnly(isLive: (instanceId: string) => boolean): void {
    for (const instanceId of this.#contexts.keys()) {
      if (!isLive(instanceId)) this.delete(instanceId);
    }
  }

  takeChanges(): Change[] {
    const changes: Change[] = [];
    for (const instanceId of this.#changed) {
      const context = this.#contexts.get(instanceId);
      if (context) this.#stored.add(instanceId);
      else this.#stored.delete(instanceId);
      changes.push([TRACE_PREFIX + instanceId, context ? format(context) : null]);
    }
    this.#changed.clear();
    return changes;
  }
}

function format({ traceId, spanId, traceFlags, traceState }: SpanContext): string {
  const parent = `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`.toLowerCase();
  const state = traceState?.serialize();
  return state ? `${parent} ${state}` : parent;
}

function parse(text: string): SpanContext | undefined {
  const [, traceId, spanId, flags, state] = FORMAT.exec(text) ?? [];
  if (!traceId || !spanId || !flags) return undefined;
  const traceState = state ? createTraceState(state) : undefined;
  return { traceId, spanId, traceFlags: parseInt(flags, 16), traceState, isRemote: true };
}
