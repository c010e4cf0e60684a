// Stands in for all that is outside the model: it makes choices, and says how long tasks take and when events come.
import { EngineError } from '../../errors.js';
import type { FlowElement } from '../model.js';
import type { Plan, Step } from '../plan.js';
import { draw } from '../random.js';
import type { Simulator } from '../simulator.js';
import type { Open, Run, Work } from './run.js';
import type { Occurrence, Schedule } from './schedule.js';
import type { Staff } from './staff.js';
import { NONE } from './trail.js';

/** The steps at which a setting has had its say, in any run. */
export class Usage {
  /** The splits that opened a choice. */
  readonly choices = new Set<Step>();
  /** The events that were to come from outside. */
  readonly durations = new Set<Step>();
}

/** When a task will end, or else the work that has yet to tell. */
type TaskEnds = Map<string, number | Work>;

const isEvent = ({ wait: { kind } }: Open): boolean => kind === 'trigger' || kind === 'timer' || kind === 'condition';
/** Tells apart the places of one run's waits. */
const keyOf = ({ member }: Open, elementId: string | undefined, ...slots: number[]): string =>
  `${member.slot} ${slots.join()} ${elementId}`;

export class Environment {
  readonly #plan: Plan;
  readonly #schedule: Schedule;
  readonly #staff: Staff;
  readonly #usage: Usage;

  constructor(plan: Plan, schedule: Schedule, staff: Staff, usage: Usage) {
    this.#plan = plan;
    this.#schedule = schedule;
    this.#staff = staff;
    this.#usage = usage;
  }

  startEvent(run: Run, offered: FlowElement[]): FlowElement | undefined {
    if (offered.length === 1) return offered[0];
    const steps = offered.map((element) => this.#plan.steps.get(element)!);
    const random = steps[0] ? run.randomAt(steps[0], 'decision') : run.randomOfRun();
    return draw(steps, ({ weight = 1 }) => weight, random)?.element;
  }

  /** Where no flow has any weight, the choice stays open. */
  choose(simulator: Simulator, { member, step, wait }: Open): void {
    this.#usage.choices.add(step);
    const random = member.run.randomAt(step, 'decision');
    const takesSeveral = wait.kind === 'choiceOfSeveral';
    const weightOf = (flow: number): number => member.steps[flow]?.weight ?? (takesSeveral ? 0.5 : 1);
    if (takesSeveral) {
      const isDrawn = (flow: number): boolean =>
        !member.steps[flow]?.element.isDefault && random.next() < weightOf(flow);
      try {
        return simulator.choose(wait.slot, wait.offers.filter(isDrawn));
      } catch (error) {
        // Only the engine knows whether any flow is taken when none is chosen.
        if (!(error instanceof EngineError && error.code === 'INVALID_ARGUMENT')) throw error;
      }
    }
    const flow = draw(wait.offers, weightOf, random);
    if (flow !== undefined) simulator.choose(wait.slot, [flow]);
  }

  /** Starts one of the elements of an ad-hoc sub-process, or ends it. Where nothing has any weight, it goes on waiting. */
  select(simulator: Simulator, { wait, member, step }: Open): void {
    const weightOf = (element: number): number => (element === NONE ? step : member.steps[element])?.weight ?? 1;
    const element = draw([...wait.offers, NONE], weightOf, member.run.randomAt(step, 'decision'));
    if (element === NONE) simulator.complete(wait.slot);
    else if (element !== undefined) simulator.activate(wait.slot, element);
  }

  /** Decides what becomes of waits of one run that opened together, at the time `now`. */
  schedule(waits: Open[], now: number): void {
    const taskEnds: TaskEnds | undefined = waits.some(isEvent) ? new Map() : undefined;
    for (const open of waits) {
      const { wait, step } = open;
      if (wait.kind === 'selection') {
        this.#add([open], now, 1 + decide(open));
      } else if (wait.kind === 'pause' || wait.kind === 'choiceOfOne' || wait.kind === 'choiceOfSeveral') {
        const end = this.#scheduleWork(open, now);
        taskEnds?.set(keyOf(open, step.element.id, wait.track), end);
        // The boundary events of an iterated activity belong to another track than its pauses.
        taskEnds?.set(keyOf(open, step.element.id), end);
      }
    }
    if (!taskEnds) return;

    const events = new Map<string, Open[]>();
    for (const open of waits.filter(isEvent)) {
      const key = keyOf(open, open.step.element.id, open.wait.track, open.wait.iteration);
      events.set(key, [...(events.get(key) ?? []), open]);
    }
    const winners = new Map<string, FlowElement | undefined>();
    for (const definitions of events.values()) {
      if (this.#comes(definitions, winners)) this.#scheduleEvent(definitions, taskEnds, now);
    }
  }

  /** A choice takes no time, and a catch event's duration is that of waiting for it. */
  #scheduleWork(open: Open, now: number): number | Work {
    const { wait, step } = open;
    const isWork = wait.kind === 'pause' && !step.isCatch;
    const length = isWork ? (drawDuration(open) ?? 0) : 0;
    const rank = 1 + decide(open);
    if (isWork && this.#plan.hasQueues && (step.duration || step.pools.length > 0)) {
      return this.#staff.offer(open, length, rank, now);
    }
    this.#add([open], now + length, rank);
    return now + length;
  }

  /** Draws whether an event comes at all. `winners` keeps the arm that was drawn at each event-based gateway. */
  #comes(waits: Open[], winners: Map<string, FlowElement | undefined>): boolean {
    const open = waits[0]!;
    const { wait, step, member } = open;
    const { host } = step.element;
    const gateway = host && this.#plan.steps.get(host);
    const arms = gateway?.arms;
    if (arms) {
      const key = keyOf(open, host!.id, wait.track);
      const random = member.run.randomAt(gateway, 'decision');
      if (!winners.has(key))
        winners.set(
          key,
          draw([...arms.keys()], (arm) => arms.get(arm)!, random),
        );
      if (winners.get(key) !== step.element) return false;
    }
    return decide(open) < chanceOf(waits, arms !== undefined);
  }

  /** Draws when an event comes. A side event without a duration comes just before its task would end. */
  #scheduleEvent(waits: Open[], taskEnds: TaskEnds, now: number): void {
    const open = waits[0]!;
    const { wait, step } = open;
    this.#usage.durations.add(step);
    if (!step.isSideEvent) {
      // In a sketch an arm may be a task, whose duration is that of its work.
      const duration = step.isCatch ? drawDuration(open) : undefined;
      return this.#add(waits, now + (duration ?? 0), 1 + decide(open));
    }
    const duration = drawDuration(open);
    const { hostId } = step.element;
    const taskEnd = taskEnds.get(keyOf(open, hostId, wait.track)) ?? taskEnds.get(keyOf(open, hostId));
    const when = duration === undefined ? (taskEnd ?? now) : now + duration;
    // A rank below 1 puts it before the end of a task at the same time.
    const rank = decide(open);
    if (typeof when === 'number') this.#add(waits, when, rank);
    else this.#staff.beforeEnd(when, waits, rank);
  }

  #add(waits: Occurrence, time: number, rank: number): void {
    for (const open of waits) open.member.run.setPending(open, true);
    this.#schedule.add(waits, time, rank);
  }
}

const decide = ({ member, step }: Open): number => member.run.randomAt(step, 'decision').next();

const drawDuration = ({ member, step }: Open): number | undefined =>
  step.duration?.draw(member.run.randomAt(step, 'duration'));

/** Without a chance in the settings, an event comes if a token waits for it and the model itself will not fire it. */
function chanceOf(waits: Open[], isDrawnArm: boolean): number {
  const { chance, isSideEvent, element } = waits[0]!.step;
  if (chance !== undefined) return chance;
  const isLeftToModel = ({ wait }: Open): boolean => {
    if (wait.kind === 'timer') return true;
    if (wait.kind === 'condition') return !isDrawnArm;
    return element.hasSender === true;
  };
  return isSideEvent || waits.every(isLeftToModel) ? 0 : 1;
}
