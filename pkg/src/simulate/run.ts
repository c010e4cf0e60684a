// One run, from its start until nothing more can happen.
import type { EngineEvent, Variables, Wait } from '../public.js';
import { Agenda, type Appointment } from './agenda.js';
import { isSideEvent, type Plan } from './plan.js';
import type { Stage } from './stage.js';
import type { Ending } from './types.js';
import type { World } from './world.js';

export interface Outcome extends Pick<Ending, 'kind' | 'code'> {
  elementIds: string[];
}

export const EVENT_TYPES = [
  'instance.started',
  'instance.terminated',
  'instance.failed',
  'element.entered',
  'flow.taken',
  'wait.opened',
  'wait.closed',
] as const;

/** The end of the range of `Date`. */
const LAST_TIME = 8.64e15;

export class Run {
  readonly visits = new Map<string, number>();
  readonly #stage: Stage;
  readonly #plan: Plan;
  readonly #world: World;
  readonly #agenda = new Agenda();
  readonly #open = new Map<string, Wait>();
  /** Not yet on the agenda. */
  #opened: Wait[] = [];
  readonly #called = new Set<string>();
  readonly #ends = new Set<string>();
  #terminated = false;
  #failure?: Outcome;
  #stepsLeft: number;

  constructor(stage: Stage, plan: Plan, world: World, maxSteps: number) {
    this.#stage = stage;
    this.#plan = plan;
    this.#world = world;
    this.#stepsLeft = maxSteps;
  }

  get isCutOff(): boolean {
    return this.#stepsLeft < 0;
  }

  start(variables: Variables | undefined): void {
    for (const { processId, startEvents } of this.#plan.starts) {
      if (!this.isCutOff)
        this.#stage.engine.start(processId, variables, { startEvent: this.#world.startEvent(startEvents) });
    }
  }

  /** Lets the next thing happen, if there is any. */
  step(): boolean {
    const { engine, clock } = this.#stage;
    if (this.isCutOff) return false;
    const opened = this.#opened.filter(this.#isOpen);
    this.#opened = [];
    for (const appointment of this.#world.appoint(opened, clock.time)) this.#agenda.add(appointment);

    const next = this.#agenda.next(this.#isOpen);
    // A message that expires in the inbox is no reason for a run to go on.
    const due = this.#hasTimer() ? (clock.due ?? Infinity) : Infinity;
    const time = Math.min(next?.time ?? Infinity, due);
    if (time === Infinity) return false;
    if (time > LAST_TIME) {
      this.#stepsLeft = -1;
      return false;
    }
    clock.time = Math.max(time, clock.time);
    if (next && next.time < due) this.#keep(next);
    else engine.tick();
    return true;
  }

  hear(event: EngineEvent): void {
    if (this.isCutOff) return;
    switch (event.type) {
      case 'instance.started':
        return void (event.parentInstanceId !== undefined && this.#called.add(event.instanceId));
      case 'instance.terminated':
        return void (this.#terminated ||= !this.#called.has(event.instanceId));
      case 'instance.failed': {
        const { code, message, elementId } = event.error;
        if (code === 'LIMIT_EXCEEDED' && message.includes('stepsWithoutWait')) this.#stepsLeft = -1;
        // The caller either catches a child's fault or fails too.
        if (this.#called.has(event.instanceId)) return;
        return void (this.#failure ??= { kind: 'failed', code, elementIds: elementId ? [elementId] : [] });
      }
      case 'element.entered':
        if (--this.#stepsLeft < 0) return;
        if (event.elementType === 'endEvent' && !this.#called.has(event.instanceId)) this.#ends.add(event.elementId);
        return this.#visit(event.elementId);
      case 'flow.taken':
        return this.#visit(event.elementId);
      case 'wait.opened':
        this.#open.set(event.wait.id, event.wait);
        return void this.#opened.push(event.wait);
      case 'wait.closed':
        return void this.#open.delete(event.waitId);
    }
  }

  outcome(): Outcome {
    if (this.isCutOff) return { kind: 'cutOff', elementIds: [] };
    if (this.#failure) return this.#failure;
    const waits = [...this.#open.values()].filter(({ elementId }) => !isSideEvent(this.#plan.elements.get(elementId)!));
    const awaiting = waits.filter(({ kind }) => kind !== 'join');
    const hopeful = new Set(awaiting.map(({ instanceId }) => instanceId));
    const stuck = waits.filter(({ instanceId }) => !hopeful.has(instanceId));
    if (stuck.length > 0) return { kind: 'stuck', elementIds: stuck.map(({ elementId }) => elementId) };
    if (this.#stage.engine.instances().length > 0) {
      return { kind: 'waiting', elementIds: awaiting.map(({ elementId }) => elementId) };
    }
    const elementIds = [...this.#ends].filter((id) => this.#endsProcess(id));
    return { kind: this.#terminated ? 'terminated' : 'completed', elementIds };
  }

  readonly #isOpen = ({ id }: Wait): boolean => this.#open.has(id);

  #hasTimer(): boolean {
    for (const { kind } of this.#open.values()) if (kind === 'timer') return true;
    return false;
  }

  #keep({ waits }: Appointment): void {
    const { engine } = this.#stage;
    const { elementId } = waits[0]!;
    const before = this.visits.get(elementId);
    this.#agenda.drop();
    // Only a parallel multiple event needs more than its first definition.
    for (const wait of waits) {
      if (this.isCutOff || this.visits.get(elementId) !== before) return;
      if (wait.kind === 'choice') this.#world.choose(engine, wait);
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
