// What an engine offers to `bpmn-wasm/opentelemetry`. None of it is public.
import type { Change } from './journal.js';
import type { Link } from './link.js';
import type { EngineEvent, EventType } from './types/events.js';
import type { Telemetry } from './types/options.js';
import type { Handler, Job } from './types/work.js';

/** The keys of a probe's records begin so. The core never sees them. */
export const TRACE_PREFIX = 'trace/';

/** A store may give anything, and the core refuses what is no record. */
export const isTrace = (record: [string, string]): boolean => String(record?.[0]).startsWith(TRACE_PREFIX);

export interface ProbeFactory extends Telemetry {
  /** `onError` does not throw. */
  attach(link: Link, onError: (error: unknown) => void): Probe;
}

/** Watches one engine. No method throws of its own accord. */
export interface Probe {
  readonly eventTypes: EventType[];
  /** The core has its first state, or that of a snapshot. `records` are those of the probe that the store holds. */
  stateReplaced(records: [key: string, value: string][]): void;
  /** Gets events as they happen. `isCallers` says that nothing but the present call can have caused them. */
  note(events: EngineEvent[], isCallers: boolean): void;
  callHandler(handler: Handler, job: Job): ReturnType<Handler>;
  /** Takes what has changed of its records. */
  changes(): Change[];
  write(changes: Change[], action: () => void | Promise<void>): void | Promise<void>;
  stop(): void;
}
