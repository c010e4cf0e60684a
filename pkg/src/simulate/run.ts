// One run, from its start until nothing more can happen.
import type { EngineEvent, Variables, Wait } from '../public.js';
import { Schedule, type Occurrence } from './schedule.js';
import { isSideEvent, type Plan } from './plan.js';
import type { Simulator } from './simulator.js';
import type { Ending } from './types.js';
import type { Environment } from './environment.js';

export interface Outcome extends Pick<Ending, 'kind' | 'code'> {
  elementIds: string[];
}

export const EVENT_TYPES = [
  'instance.started',
  'instance.terminated',
  'instance.failed',
  'instance.stuck',
  'element.entered',
  'flow.taken',
  'wait.opened',
  'wait.closed',
] as const;

/** The end of the range of `Date`. */
const LAST_TIME = 8.64e15;

export class Run {
  readonly visits = new Map<string, number>();
  readonly #simulator: Simulator;
  readonly #plan: Plan;
  readonly #environment: Environment;
  readonly #schedule = new Schedule();
  readonly #open = new Map<string, Wait>();
  /** The waits that have opened since the last step, and are not yet on the schedule. */
  #opened: Wait[] = [];
  readonly #called = new Set<string>();
  /** The waits of each instance that the engine has reported as stuck, and in which nothing has happened since. */
  readonly #stuck = new Map<string, Wait[]>();
  readonly #ends = new Set<string>();
  #terminated = false;
  #failure?: Outcome;
  #stepsLeft: number;

  constructor(simulator: Simulator, plan: Plan, environment: Environment, maxSteps: number) {
    this.#simulator = simulator;
    this.#plan = plan;
    this.#environment = environment;
    this.#stepsLeft = maxSteps;
  }

  get isCutOff(): boolean {
    return this.#stepsLeft < 0;
  }

  start(variables: Variables | undefined): void {
    for (const { processId, startEvents } of this.#plan.starts) {
      if (this.isCutOff) return;
      const startEvent = this.#environment.startEvent(startEvents);
      this.#simulator.engine.start(processId, variables, { startEvent });
    }
  }

  /** Lets the next thing happen, if there is any. */
  step(): boolean {
    const { engine, clock } = this.#simulator;
    if (this.isCutOff) return false;
    const opened = this.#opened.filter(this.#isOpen);
    this.#opened = [];
    for (const occurrence of this.#environment.schedule(opened, clock.time)) this.#schedule.add(occurrence);

    const next = this.#schedule.next(this.#isOpen);
    // A message that expires in the inbox is no reason for a run to go on.
    const due = this.#hasTimer() ? (clock.due ?? Infinity) : Infinity;
    const time = Math.min(next?.time ?? Infinity, due);
    if (time === Infinity) return false;
    if (time > LAST_TIME) {
      this.#stepsLeft = -1;
      return false;
    }
    clock.time = Math.max(time, clock.time);
    if (next && next.time < due) this.#serve(next);
    else engine.tick();
    return true;
  }

  record(event: EngineEvent): void {
    if (this.isCutOff) return;
    switch (event.type) {
      case 'instance.started':
        if (event.parentInstanceId !== undefined) this.#called.add(event.instanceId);
        return;
      case 'instance.terminated':
        if (!this.#called.has(event.instanceId)) this.#terminated = true;
        return;
      case 'instance.failed': {
        const { code, details, elementId } = event.error;
        if (details?.limit === 'stepsWithoutWait') this.#stepsLeft = -1;
        // The caller either catches a child's fault or fails too.
        if (this.#called.has(event.instanceId)) return;
        this.#failure ??= { kind: 'failed', code, elementIds: elementId ? [elementId] : [] };
        return;
      }
      case 'instance.stuck':
        this.#stuck.set(event.instanceId, event.waits);
        return;
      case 'element.entered':
        this.#stuck.delete(event.instanceId);
        this.#stepsLeft--;
        if (this.isCutOff) return;
        if (event.elementType === 'endEvent' && !this.#called.has(event.instanceId)) this.#ends.add(event.elementId);
        return this.#visit(event.elementId);
      case 'flow.taken':
        return this.#visit(event.elementId);
      case 'wait.opened':
        this.#open.set(event.wait.id, event.wait);
        this.#opened.push(event.wait);
        return;
      case 'wait.closed':
        this.#open.delete(event.waitId);
        return;
    }
  }

  outcome(): Outcome {
    if (this.isCutOff) return { kind: 'cutOff', elementIds: [] };
    if (this.#failure) return this.#failure;
    const joins = [...this.#stuck.values()].flat().filter((wait) => wait.kind === 'join' && this.#isOpen(wait));
    if (joins.length > 0) return { kind: 'stuck', elementIds: joins.map(({ elementId }) => elementId) };
    if (this.#simulator.engine.instances().length > 0) {
      const awaited = [...this.#open.values()].filter(({ kind }) => kind !== 'join').map(({ elementId }) => elementId);
      return { kind: 'waiting', elementIds: awaited.filter((id) => !isSideEvent(this.#plan.elements.get(id)!)) };
    }
    const elementIds = [...this.#ends].filter((id) => this.#endsProcess(id));
    return { kind: this.#terminated ? 'terminated' : 'completed', elementIds };
  }

  readonly #isOpen = ({ id }: Wait): boolean => this.#open.has(id);

  #hasTimer(): boolean {
    for (const { kind } of this.#open.values()) if (kind === 'timer') return true;
    return false;
  }

  #serve({ waits }: Occurrence): void {
    const { engine } = this.#simulator;
    const { elementId } = waits[0]!;
    const before = this.visits.get(elementId);
    this.#schedule.drop();
    // Only a parallel multiple event needs more than its first definition.
    for (const wait of waits) {
      if (this.isCutOff || this.visits.get(elementId) !== before) return;
      if (wait.kind === 'choice') this.#environment.choose(engine, wait);
      else if (wait.kind === 'trigger' && wait.elements) this.#environment.select(engine, wait, wait.elements);
      else if (this.#isOpen(wait)) engine.complete(wait.id);
    }
  }

  #visit(elementId: string): void {
    this.visits.set(elementId, (this.visits.get(elementId) ?? 0) + 1);
  }

  /** After an end event in an ordinary sub-process, the process goes on. */
  #endsProcess(elementId: string): boolean {
    const parent = this.#plan.elements.get(this.#plan.elements.get(elementId)?.parentId ?? '');
    return !parent || (parent.triggeredByEvent === true && this.#endsProcess(parent.id));
  }
}
