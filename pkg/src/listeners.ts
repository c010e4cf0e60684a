// Keeps the listeners, and gives each event to those that want it, in the order in which they subscribed.
import type { Link } from './link.js';
import type { EngineEvent, EventType } from './types/events.js';

interface Request {
  listener: (event: EngineEvent) => unknown;
  types?: EventType[];
  instanceId?: string;
}

interface Subscription extends Request {
  /** Its place in the order of subscribing. */
  number: number;
}

export class Listeners {
  /** The `seq` of the last event, or 0 if there has been none since the state was loaded or restored. */
  lastSeq = 0;
  readonly #link: Link;
  readonly #onError: (error: unknown) => void;
  /** The subscriptions that name no instance. */
  readonly #general = new Set<Subscription>();
  readonly #byInstance = new Map<string, Set<Subscription>>();
  /** How many subscriptions want each type; undefined stands for all types. */
  readonly #demand = new Map<EventType | undefined, number>();
  #added = 0;

  constructor(link: Link, onError: (error: unknown) => void) {
    this.#link = link;
    this.#onError = onError;
  }

  add({ listener, types, instanceId }: Request): () => void {
    const subscription = { listener, types, instanceId, number: this.#added++ };
    const group = this.#groupOf(subscription) ?? new Set();
    group.add(subscription);
    if (instanceId !== undefined) this.#byInstance.set(instanceId, group);
    this.#count(subscription, 1);
    return () => {
      if (!group.delete(subscription)) return;
      if (instanceId !== undefined && group.size === 0) this.#byInstance.delete(instanceId);
      this.#count(subscription, -1);
    };
  }

  /** Tells the core which events to build. */
  announce(): void {
    if (!this.#link.isOpen) return;
    const wantsAll = this.#demand.has(undefined);
    this.#link.core.subscribe(wantsAll ? undefined : [...this.#demand.keys()]);
  }

  emitAll(events: EngineEvent[]): void {
    for (const event of events) this.#emit(event);
  }

  #emit(event: EngineEvent): void {
    this.lastSeq = event.seq;
    const own = this.#byInstance.size > 0 && 'instanceId' in event && this.#byInstance.get(event.instanceId);
    if (own) {
      const merged = [...this.#general, ...own].sort((one, other) => one.number - other.number);
      for (const subscription of merged) {
        // An earlier listener may have removed this one.
        if (this.#groupOf(subscription)?.has(subscription)) this.#call(subscription, event);
      }
      return;
    }
    const known = this.#added;
    for (const subscription of this.#general) {
      // Without this, a listener that subscribes itself again would get the event for ever.
      if (subscription.number >= known) return;
      this.#call(subscription, event);
    }
  }

  clear(): void {
    this.#general.clear();
    this.#byInstance.clear();
  }

  #groupOf({ instanceId }: Subscription): Set<Subscription> | undefined {
    return instanceId === undefined ? this.#general : this.#byInstance.get(instanceId);
  }

  #call({ listener, types }: Subscription, event: EngineEvent): void {
    if (types && !types.includes(event.type)) return;
    try {
      const result = listener(event);
      if (result instanceof Promise) result.catch(this.#onError);
    } catch (error) {
      this.#onError(error);
    }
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
