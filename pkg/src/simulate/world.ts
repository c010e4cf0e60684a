// Stands in for all that is outside the model: it makes choices, and says when tasks end and events come.
import { EngineError, type Engine, type Wait } from '../public.js';
import type { Appointment } from './agenda.js';
import { isCatch, isSideEvent, type Plan } from './plan.js';
import { draw, type Random } from './random.js';

export type Choice = Extract<Wait, { kind: 'choice' }>;

const EVENTS = new Set<Wait['kind']>(['message', 'signal', 'timer', 'condition', 'trigger']);

const keyOf = (...parts: unknown[]): string => JSON.stringify(parts);

export class World {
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

  /** Decides what becomes of waits that opened together, at the time `now`. */
  appoint(waits: Wait[], now: number): Appointment[] {
    const { elements } = this.#plan;
    const appointments: Appointment[] = [];
    const taskEnds = new Map<string, number>();
    const events = new Map<string, Wait[]>();
    for (const wait of waits) {
      const { instanceId, elementId, trackId, iteration } = wait;
      if (EVENTS.has(wait.kind)) {
        const key = keyOf(instanceId, elementId, trackId, iteration);
        events.set(key, [...(events.get(key) ?? []), wait]);
      } else if (wait.kind === 'pause' || wait.kind === 'choice') {
        const takesTime = wait.kind === 'pause' && !isCatch(elements.get(elementId)!);
        const time = now + ((takesTime ? this.#duration(elementId) : undefined) ?? 0);
        // The boundary events of an iterated activity belong to another track than its pauses.
        taskEnds.set(keyOf(instanceId, elementId, trackId), time).set(keyOf(instanceId, elementId), time);
        appointments.push({ time, rank: 1 + this.#random(), waits: [wait] });
      }
    }

    const winners = new Map<string, string | undefined>();
    for (const waits of events.values()) {
      const { instanceId, elementId, trackId } = waits[0]!;
      const element = elements.get(elementId)!;
      const host = keyOf(instanceId, element.hostId, trackId);
      const arms = this.#plan.arms.get(element.hostId ?? '');
      if (arms && !winners.has(host)) winners.set(host, draw([...arms], ([, weight]) => weight, this.#random)?.[0]);
      if (arms && winners.get(host) !== elementId) continue;
      if (this.#random() >= this.#chance(waits, arms !== undefined)) continue;

      const isSide = isSideEvent(element);
      // In a sketch an arm may be a task, whose duration is that of its work.
      const duration = isSide || isCatch(element) ? this.#duration(elementId) : undefined;
      const taskEnd = isSide ? (taskEnds.get(host) ?? taskEnds.get(keyOf(instanceId, element.hostId))) : undefined;
      const time = duration === undefined ? (taskEnd ?? now) : now + duration;
      // A side event goes before the end of a task at the same time.
      appointments.push({ time, rank: (isSide ? 0 : 1) + this.#random(), waits });
    }
    return appointments;
  }

  #chance(waits: Wait[], isDrawnArm: boolean): number {
    const element = this.#plan.elements.get(waits[0]!.elementId)!;
    const isLeftToModel = ({ kind }: Wait): boolean =>
      kind === 'timer' || (kind === 'condition' ? !isDrawnArm : element.hasSender === true);
    return this.#plan.chances.get(element.id) ?? (!isSideEvent(element) && !waits.every(isLeftToModel) ? 1 : 0);
  }

  #duration(elementId: string): number | undefined {
    const span = this.#plan.durations.get(elementId);
    return span && span.min + Math.floor(this.#random() * (span.max - span.min + 1));
  }
}
