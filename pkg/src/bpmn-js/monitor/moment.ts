// Works out how an instance stood after some of its events.
import type { EngineEvent, Inspection, Wait } from '../../public.js';
import type { Model } from '../model.js';

export interface Moment {
  status: Inspection['status'];
  /** How often each flow was taken and each flow node completed. */
  passes: Map<string, number>;
  /** The flow nodes whose last run was cancelled. */
  cancelled: Set<string>;
  /** How many tokens are at each flow node. */
  tokens: Map<string, number>;
  waits: Wait[];
  variables: Map<string, unknown>;
  /** Where the instance has failed. If that was within a called process, this is the call activity. */
  failedAt?: string;
}

/** `count` is the number of events that have happened. Without it, this gives the present. */
export function momentOf(inspection: Inspection, model: Model, count?: number): Moment {
  const replay = new Replay(model);
  for (const event of inspection.events.slice(0, count)) replay.apply(event);
  if (count === undefined) replay.catchUp(inspection);
  return replay.moment();
}

class Replay {
  readonly #model: Model;
  readonly #passes = new Map<string, number>();
  readonly #cancelled = new Set<string>();
  /** The flow node at which each track is. */
  readonly #places = new Map<string, string>();
  /** The tracks around iterations. Each iteration has a token, so these are not counted. */
  readonly #hosts = new Set<string>();
  #waits = new Map<string, Wait>();
  #variables = new Map<string, unknown>();
  #status: Inspection['status'] = 'active';
  #failedTrackAt?: string;
  #failedAt?: string;

  constructor(model: Model) {
    this.#model = model;
  }

  apply(event: EngineEvent): void {
    switch (event.type) {
      case 'instance.started':
        this.#variables = new Map(Object.entries(event.variables));
        break;
      case 'instance.completed':
        return this.#emptyAs('completed');
      case 'instance.terminated':
        return this.#emptyAs('terminated');
      case 'instance.failed':
        return this.#emptyAs('failed');
      case 'engine.restored':
        // The events so far may tell of things that the snapshot has undone.
        this.#variables.clear();
        this.#hosts.clear();
        return this.#emptyAs('active');
      case 'variables.changed':
        return this.#change(event);
      case 'wait.opened':
        this.#waits.set(event.wait.id, event.wait);
        break;
      case 'wait.closed':
        this.#waits.delete(event.waitId);
        break;
      case 'task.assigned': {
        const task = this.#waits.get(event.waitId);
        if (task?.kind === 'user') this.#waits.set(task.id, { ...task, assignee: event.assignee ?? undefined });
        break;
      }
      case 'track.started':
        return this.#move(event.trackId, event.elementId);
      case 'element.entered':
        this.#cancelled.delete(event.elementId);
        return this.#move(event.trackId, event.elementId);
      case 'element.completed':
        return this.#pass(event.elementId);
      case 'element.cancelled':
        this.#cancelled.add(event.elementId);
        break;
      case 'flow.taken':
        this.#pass(event.elementId);
        return this.#move(event.trackId, this.#model.get(event.elementId)?.targetRef?.id);
      case 'track.ended':
        if (event.reason === 'failed') this.#failedTrackAt = event.elementId;
        return this.#move(event.trackId, undefined);
      case 'track.merged':
        return this.#move(event.trackId, undefined);
      case 'iterations.started':
        this.#hosts.add(event.trackId!);
        break;
      case 'iterations.completed':
      case 'iterations.cancelled':
        this.#hosts.delete(event.trackId!);
    }
  }

  /** The inspection knows the present better than its events do, which may lack the beginning, or be missing. */
  catchUp({ status, waits, variables, error }: Inspection): void {
    // The error of a called process names an element of that process, whose id may also be in use here.
    const hasCallFailed = this.#model.is(this.#failedTrackAt ?? '', 'CallActivity');
    if (status === 'failed') this.#failedAt = hasCallFailed ? this.#failedTrackAt : error?.elementId;
    this.#variables = new Map(Object.entries(variables));
    if (status !== 'active') return this.#emptyAs(status);
    this.#waits = new Map(waits.map((wait) => [wait.id, wait]));
    const occupied = new Set(this.#places.values());
    for (const wait of waits) {
      const { id, trackId, elementId } = wait;
      const isBoundary = this.#model.get(elementId)?.attachedToRef !== undefined;
      if (trackId !== undefined && !isBoundary) {
        this.#move(trackId, this.#model.eventGatewayBefore(elementId)?.id ?? elementId);
      } else if (wait.kind === 'join' && !occupied.has(elementId)) {
        for (const flowId of wait.arrived) this.#move(`${id} ${flowId}`, elementId);
      }
    }
  }

  moment(): Moment {
    const tokens = new Map<string, number>();
    for (const [trackId, elementId] of this.#places) {
      if (!this.#hosts.has(trackId)) tokens.set(elementId, (tokens.get(elementId) ?? 0) + 1);
    }
    return {
      status: this.#status,
      passes: this.#passes,
      cancelled: this.#cancelled,
      tokens,
      waits: [...this.#waits.values()],
      variables: this.#variables,
      failedAt: this.#failedAt,
    };
  }

  #change({ paths, variables, local = [] }: Extract<EngineEvent, { type: 'variables.changed' }>): void {
    // A removal has a path and no value.
    const removed = Object.keys(variables).length === 0 ? paths : [];
    for (const name of removed) {
      if (!local.includes(name)) this.#variables.delete(name);
    }
    for (const [name, value] of Object.entries(variables)) {
      if (!local.includes(name)) this.#variables.set(name, value);
    }
  }

  #pass(elementId: string): void {
    this.#passes.set(elementId, (this.#passes.get(elementId) ?? 0) + 1);
  }

  #move(trackId: string | undefined, elementId: string | undefined): void {
    if (trackId === undefined) return;
    if (elementId === undefined) this.#places.delete(trackId);
    else this.#places.set(trackId, elementId);
  }

  #emptyAs(status: Inspection['status']): void {
    this.#status = status;
    this.#places.clear();
    this.#waits.clear();
  }
}
