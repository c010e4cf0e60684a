// One engine with the runs that live in it. It lets one thing happen after the other, in the order of their times.
import { LATEST_TIME } from '../../clock.js';
import type { Variables } from '../../public.js';
import { isCrowded, MAX_WAITS, tooManyWaits } from '../crowding.js';
import type { FlowElement, Process } from '../model.js';
import type { Plan } from '../plan.js';
import type { Beginning, Simulator } from '../simulator.js';
import { Environment, type Usage } from './environment.js';
import { isOpen, type Open, type Outcome, type Run } from './run.js';
import type { Occurrence, Schedule } from './schedule.js';
import type { Staff } from './staff.js';
import { Tracker } from './tracker.js';
import { NONE } from './trail.js';

export interface Surroundings {
  plan: Plan;
  schedule: Schedule;
  staff: Staff;
  usage: Usage;
  keepsActivations: boolean;
  /** Hears of each run in which nothing more can happen. */
  onEnd(this: void, run: Run, outcome: Outcome, now: number): void;
}

export class World {
  readonly simulator: Simulator;
  readonly #surroundings: Surroundings;
  readonly #tracker: Tracker;
  readonly #environment: Environment;
  /** By the start event, or by the process if that has none. */
  readonly #beginnings = new Map<FlowElement | Process, Beginning>();
  /** Where cases send messages, each has a key of its own, so that no reply goes to another case. */
  readonly #needsKeys: boolean;

  constructor(simulator: Simulator, surroundings: Surroundings) {
    const { plan, schedule, staff, usage, keepsActivations } = surroundings;
    this.simulator = simulator;
    this.#surroundings = surroundings;
    this.#tracker = new Tracker(simulator, staff, keepsActivations);
    simulator.follower = this.#tracker;
    this.#environment = new Environment(plan, schedule, staff, usage);
    this.#needsKeys = plan.arrivals !== undefined && [...plan.model.elements.values()].some((one) => one.hasSender);
  }

  get isCrowded(): boolean {
    return isCrowded(this.#tracker.waits, this.simulator.memoryBytes);
  }

  /** A run that has the engine to itself is bounded by `maxSteps` instead. */
  refuseTooManyWaits(): void {
    if (this.#tracker.waits > MAX_WAITS && this.#surroundings.plan.arrivals)
      throw tooManyWaits(this.#surroundings.staff.pools);
  }

  start(run: Run, variables: Variables | undefined): void {
    const key = this.#needsKeys ? `case ${run.number + 1}` : undefined;
    for (const { process, startEvents } of this.#surroundings.plan.starts) {
      if (run.isCutOff) return;
      const beginning = this.#beginningAt(process, this.#environment.startEvent(run, startEvents));
      this.#tracker.starting = run;
      this.simulator.start(beginning, key, variables);
      this.#tracker.starting = undefined;
      this.#tracker.touch(run);
    }
  }

  /** Lets the next thing happen, if there is any. Call `settle` first. */
  step(): boolean {
    const { simulator } = this;
    const { schedule, staff } = this.#surroundings;
    // A message that expires in the inbox is no reason to go on.
    const due = this.#tracker.timers > 0 ? simulator.due : Infinity;
    let next = schedule.nextTime();
    if (staff.needsDispatch && Math.min(next, due) > simulator.time) {
      staff.dispatch(simulator.time);
      next = schedule.nextTime();
    }

    const time = Math.min(next, due);
    if (time > LATEST_TIME) return this.#tracker.cutOffAll();
    simulator.time = Math.max(time, simulator.time);
    if (next >= due) {
      this.#tracker.cause = 'deadline';
      simulator.proceed();
      return true;
    }
    const first = schedule.first!;
    schedule.dropFirst();
    if (typeof first === 'function') first();
    else this.#serve(first);
    return true;
  }

  #beginningAt(process: Process, startEvent: FlowElement | undefined): Beginning {
    let beginning = this.#beginnings.get(startEvent ?? process);
    if (!beginning) {
      const { layouts } = this.simulator;
      const number = layouts.map(({ processId }) => processId).lastIndexOf(process.id);
      const place = layouts[number]!.steps.findIndex((step) => step?.element === startEvent);
      beginning = { process: number, startEvent: startEvent ? place : NONE };
      this.#beginnings.set(startEvent ?? process, beginning);
    }
    return beginning;
  }

  /** Schedules the waits that have opened, and ends the runs in which nothing more can happen. The engine must have finished. */
  settle(): void {
    const now = this.simulator.time;
    for (let run = this.#tracker.takeTouched(); run; run = this.#tracker.takeTouched()) {
      if (run.isOver) continue;
      if (!run.isCutOff && run.scheduled < run.waits.length) this.#environment.schedule(newWaits(run), now);
      if (run.pending > 0 && !run.isCutOff) continue;
      const outcome = run.outcome();
      this.#tracker.forget(run);
      this.#surroundings.onEnd(run, outcome, now);
    }
  }

  #serve(waits: Occurrence): void {
    const { simulator } = this;
    const { member, step } = waits[0]!;
    const { run } = member;
    const visitsBefore = run.visits.length;
    const isCertain = step.isSideEvent && step.chance === 1 && step.duration !== undefined;
    this.#tracker.cause = isCertain ? 'deadline' : 'other';
    this.#tracker.touch(run);
    for (const open of waits) run.setPending(open, open.isOpen && open.wait.kind === 'timer');

    for (const open of waits) {
      // Only a parallel multiple event needs more than its first definition.
      const hasFired = run.visits.length > visitsBefore && run.visits.includes(step, visitsBefore);
      if (run.isCutOff || hasFired) return;
      const { wait } = open;
      if (wait.kind === 'choiceOfOne' || wait.kind === 'choiceOfSeveral') this.#environment.choose(simulator, open);
      else if (wait.kind === 'selection') this.#environment.select(simulator, open);
      else if (open.isOpen) simulator.complete(wait.slot);
    }
  }
}

function newWaits(run: Run): Open[] {
  const isOnlyOne = run.scheduled === run.waits.length - 1;
  const opened = isOnlyOne ? [run.waits[run.scheduled]!] : run.waits.slice(run.scheduled);
  run.scheduled = run.waits.length;
  return opened.every(isOpen) ? opened : opened.filter(isOpen);
}
