import type { Link } from './link.js';
import type { EngineEvent, EventType } from './types/events.js';

interface Subscription {
  listener: (event: EngineEvent) => unknown;
  types?: EventType[];
  instanceId?: string;
}

export class Listeners {
  readonly #link: Link;
  readonly #onError: (error: unknown) => void;
  /** Each with its number in the order of subscribing. */
  readonly #subscriptions = new Map<Subscription, number>();
  /** How many subscriptions want each type; undefined stands for all types. */
  readonly #demand = new Map<EventType | undefined, number>();
  #added = 0;

  constructor(link: Link, onError: (error: unknown) => void) {
    this.#link = link;
    this.#onError = onError;
  }

  add(subscription: Subscription): () => void {
    this.#subscriptions.set(subscription, this.#added++);
    this.#count(subscription, 1);
    return () => {
      if (this.#subscriptions.delete(subscription)) this.#count(subscription, -1);
    };
  }

  /** Tells the core which events to build. */
  announce(): void {
    if (this.#link.isOpen)
      this.#link.core.subscribe(this.#demand.has(undefined) ? undefined : [...this.#demand.keys()]);
  }

  emit(event: EngineEvent): void {
    const known = this.#added;
    for (const [{ listener, types, instanceId }, number] of this.#subscriptions) {
      // Or else a listener that subscribes itself again would get this event for ever.
      if (number >= known) return;
      if (types && !types.includes(event.type)) continue;
      if (instanceId !== undefined && !('instanceId' in event && event.instanceId === instanceId)) continue;
      try {
        const result = listener(event);
        if (result instanceof Promise) result.catch(this.#onError);
      } catch (error) {
        this.#onError(error);
      }
    }
  }

  clear(): void {
    this.#subscriptions.clear();
  }

  #count({ types }: Subscription, change: 1 | -1): void {
    const before = this.#demand.size;
    for (const type of types ?? [undefined]) {
      const wanted = (this.#demand.get(type) ?? 0) + change;
      if (wanted > 0) this.#demand.set(type, wanted);
      else this.#demand.delete(type);
    }
    if (this.#demand.size !== before) this.announce();
  }
}
