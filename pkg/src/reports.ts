// Reads what the core sends. A large value comes once, as text, and is parsed only for those who look at it.
import type { Outcome } from './instances.js';
import type { Offer } from './offer.js';
import type { EngineEvent } from './types/events.js';
import type { Variables } from './types/values.js';
import type { Wait } from './types/work.js';

export interface Report {
  events?: EngineEvent[];
  jobs?: Offer[];
  cancelledJobs?: string[];
  outcomes?: Outcome[];
}

type Reference = [set: number, name: string, slot: number, json: string | null];
type JobRow = [string, string, string, string, number, Variables, Offer['headers'] | null];
type OutcomeRow = [string, Outcome['status'], Variables, Outcome['error'] | null];
type Rows = [EngineEvent[] | null, JobRow[] | null, string[] | null, OutcomeRow[] | null, Reference[] | null];

export class Parcels {
  #slots: string[] = [];

  report(json: string): Report {
    const [events, jobRows, cancelledJobs, outcomeRows, shared] = JSON.parse(json) as Rows;
    const jobs = jobRows?.map(offerOf);
    const outcomes = outcomeRows?.map(outcomeOf);
    if (shared) {
      const ofEvents = events?.map((event) => ('wait' in event ? event.wait : event));
      this.#share(shared, [...(ofEvents ?? []), ...(jobs ?? []), ...(outcomes ?? [])]);
    }
    return { events: events ?? undefined, jobs, cancelledJobs: cancelledJobs ?? undefined, outcomes };
  }

  waits(json: string): Wait[] {
    const [waits, shared] = JSON.parse(json) as [Wait[], Reference[]];
    if (shared.length > 0) this.#share(shared, waits);
    return waits;
  }

  clear(): void {
    this.#slots = [];
  }

  #share(shared: Reference[], holders: object[]): void {
    const sets = holders.flatMap((holder) => ('variables' in holder ? [holder.variables as Variables] : []));
    for (const [set, name, slot, text] of shared) {
      defineLazily(sets[set]!, name, (this.#slots[slot] = text ?? this.#slots[slot]!));
    }
  }
}

function offerOf([id, type, instanceId, elementId, attempt, variables, headers]: JobRow): Offer {
  return { id, type, instanceId, elementId, attempt, variables, headers: headers ?? undefined };
}

function outcomeOf([instanceId, status, variables, error]: OutcomeRow): Outcome {
  return { instanceId, status, variables, error: error ?? undefined };
}

function defineLazily(variables: Variables, name: string, json: string): void {
  let held: { value: unknown } | undefined;
  Object.defineProperty(variables, name, {
    get: () => (held ??= { value: JSON.parse(json) as unknown }).value,
    set: (value: unknown) => void (held = { value }),
  });
}
