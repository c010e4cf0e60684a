// Stands in for all that is outside the model: it makes choices, and says when tasks end and events come.
import { EngineError, type Engine, type Wait } from '../public.js';
import type { Occurrence } from './schedule.js';
import { isCatch, isSideEvent, type Plan } from './plan.js';
import { draw, type Random } from './random.js';

export type Choice = Extract<Wait, { kind: 'choice' }>;

const EVENTS = new Set<Wait['kind']>(['message', 'signal', 'timer', 'condition', 'trigger']);

const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);

export class Environment {
  readonly #plan: Plan;
  readonly #random: Random;

  constructor(plan: Plan, random: Random) {
    this.#plan = plan;
    this.#random = random;
  }

  startEvent(offered: string[]): string | undefined {
    return offered.length === 1 ? offered[0] : draw(offered, (id) => this.#plan.weights.get(id) ?? 1, this.#random);
  }

  /** Where no flow has any weight, the choice stays open. */
  choose(engine: Engine, { id, flows, multiple }: Choice): void {
    const weightOf = (flow: string): number => this.#plan.weights.get(flow) ?? (multiple ? 0.5 : 1);
    if (multiple) {
      const isDrawn = (flow: string): boolean =>
        !this.#plan.elements.get(flow)?.isDefault && this.#random() < weightOf(flow);
      try {
        return engine.choose(id, flows.filter(isDrawn));
      } catch (error) {
        // Only the engine knows whether any flow is taken when none is chosen.
        if (!(error instanceof EngineError && error.code === 'INVALID_ARGUMENT')) throw error;
      }
    }
    const flow = draw(flows, weightOf, this.#random);
    if (flow !== undefined) engine.choose(id, [flow]);
  }

  /** Starts one of the elements of an ad-hoc sub-process, or ends it. Where nothing has any weight, it goes on waiting. */
  select(engine: Engine, { id: waitId, elementId: subProcess }: Wait, elements: string[]): void {
    const elementId = draw([...elements, subProcess], (id) => this.#plan.weights.get(id) ?? 1, this.#random);
    if (elementId !== undefined)
      engine.step({ kind: elementId === subProcess ? 'wait' : 'activate', elementId, waitId });
  }

  /** Decides what becomes of waits that opened together, at the time `now`. */
  schedule(waits: Wait[], now: number): Occurrence[] {
    const occurrences: Occurrence[] = [];
    const taskEnds = new Map<string, number>();
    const events = new Map<string, Wait[]>();
    for (const wait of waits) {
      const { instanceId, elementId, trackId, iteration } = wait;
      if (wait.kind === 'trigger' && wait.elements) {
        occurrences.push({ time: now, rank: 1 + this.#random(), waits: [wait] });
      } else if (EVENTS.has(wait.kind)) {
        const key = keyOf(instanceId, elementId, trackId, iteration);
        events.set(key, [...(events.get(key) ?? []), wait]);
      } else if (wait.kind === 'pause' || wait.kind === 'choice') {
        const time = now + this.#timeOfWork(wait);
        taskEnds.set(keyOf(instanceId, elementId, trackId), time);
        // The boundary events of an iterated activity belong to another track than its pauses.
        taskEnds.set(keyOf(instanceId, elementId), time);
        occurrences.push({ time, rank: 1 + this.#random(), waits: [wait] });
      }
    }

    const winners = new Map<string, string | undefined>();
    for (const definitions of events.values()) {
      if (this.#comes(definitions, winners)) occurrences.push(this.#timeEvent(definitions, taskEnds, now));
    }
    return occurrences;
  }

  /** A choice takes no time, and a catch event's duration is that of waiting for it. */
  #timeOfWork({ kind, elementId }: Wait): number {
    if (kind === 'choice' || isCatch(this.#plan.elements.get(elementId)!)) return 0;
    return this.#duration(elementId) ?? 0;
  }

  /** Draws whether an event comes at all. `winners` keeps the arm that was drawn at each event-based gateway. */
  #comes(waits: Wait[], winners: Map<string, string | undefined>): boolean {
    const { instanceId, elementId, trackId } = waits[0]!;
    const { hostId } = this.#plan.elements.get(elementId)!;
    const arms = this.#plan.arms.get(hostId ?? '');
    if (arms) {
      const gateway = keyOf(instanceId, hostId, trackId);
      if (!winners.has(gateway))
        winners.set(
          gateway,
          draw([...arms.keys()], (arm) => arms.get(arm)!, this.#random),
        );
      if (winners.get(gateway) !== elementId) return false;
    }
    return this.#random() < this.#chance(waits, arms !== undefined);
  }

  /** Draws when an event comes. A side event without a duration comes just before its task would end. */
  #timeEvent(waits: Wait[], taskEnds: Map<string, number>, now: number): Occurrence {
    const { instanceId, elementId, trackId } = waits[0]!;
    const element = this.#plan.elements.get(elementId)!;
    if (!isSideEvent(element)) {
      // In a sketch an arm may be a task, whose duration is that of its work.
      const duration = isCatch(element) ? this.#duration(elementId) : undefined;
      return { time: now + (duration ?? 0), rank: 1 + this.#random(), waits };
    }
    const duration = this.#duration(elementId);
    const taskEnd =
      taskEnds.get(keyOf(instanceId, element.hostId, trackId)) ?? taskEnds.get(keyOf(instanceId, element.hostId));
    const time = duration === undefined ? (taskEnd ?? now) : now + duration;
    // A rank below 1 puts it before the end of a task at the same time.
    return { time, rank: this.#random(), waits };
  }

  /** Without a chance in the options, an event comes if a token waits for it and the model itself will not fire it. */
  #chance(waits: Wait[], isDrawnArm: boolean): number {
    const element = this.#plan.elements.get(waits[0]!.elementId)!;
    const given = this.#plan.chances.get(element.id);
    if (given !== undefined) return given;
    const isLeftToModel = ({ kind }: Wait): boolean => {
      if (kind === 'timer') return true;
      if (kind === 'condition') return !isDrawnArm;
      return element.hasSender === true;
    };
    return isSideEvent(element) || waits.every(isLeftToModel) ? 0 : 1;
  }

  #duration(elementId: string): number | undefined {
    const span = this.#plan.durations.get(elementId);
    return span && span.min + Math.floor(this.#random() * (span.max - span.min + 1));
  }
}
