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

interface Parcel<T> {
  body: T;
  shared?: [set: number, name: string, slot: number, json: string | null][];
}

export class Parcels {
  #slots: string[] = [];

  report(json: string): Report {
    return this.#open<Report>(json, ({ events = [], jobs = [], outcomes = [] }) => [
      ...events.map((event) => ('wait' in event ? event.wait : event)),
      ...jobs,
      ...outcomes,
    ]);
  }

  waits(json: string): Wait[] {
    return this.#open<Wait[]>(json, (waits) => waits);
  }

  clear(): void {
    this.#slots = [];
  }

  #open<T>(json: string, holdersIn: (body: T) => object[]): T {
    const { body, shared } = JSON.parse(json) as Parcel<T>;
    if (!shared) return body;
    const sets = holdersIn(body).flatMap((holder) => ('variables' in holder ? [holder.variables as Variables] : []));
    for (const [set, name, slot, text] of shared) defineLazily(sets[set]!, name, (this.#slots[slot] = text ?? this.#slots[slot]!));
    return body;
  }
}

function defineLazily(variables: Variables, name: string, json: string): void {
  let held: { value: unknown } | undefined;
  Object.defineProperty(variables, name, {
    get: () => (held ??= { value: JSON.parse(json) as unknown }).value,
    set: (value: unknown) => void (held = { value }),
  });
}
