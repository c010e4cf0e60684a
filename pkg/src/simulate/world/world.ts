// One engine with the runs that live in it. It lets one thing happen after the other, in the order of their times.
import { LATEST_TIME } from '../../clock.js';
import type { StartOptions, Variables } from '../../public.js';
import type { FlowElement, Process } from '../model.js';
import type { Plan } from '../plan.js';
import type { Simulator } from '../simulator.js';
import { Environment, type Usage } from './environment.js';
import type { Open, Outcome, Run } from './run.js';
import type { Occurrence, Schedule } from './schedule.js';
import type { Staff } from './staff.js';
import { Tracker } from './tracker.js';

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
  readonly #live = new Set<Run>();
  /** Where cases send messages, each has a key of its own, so that no reply goes to another case. */
  readonly #needsKeys: boolean;

  constructor(simulator: Simulator, surroundings: Surroundings) {
    const { plan, schedule, staff, usage, keepsActivations } = surroundings;
    this.simulator = simulator;
    this.#surroundings = surroundings;
    this.#tracker = new Tracker(simulator.engine, plan, staff, keepsActivations);
    this.#environment = new Environment(plan, schedule, staff, usage);
    this.#needsKeys = plan.arrivals !== undefined && [...plan.model.elements.values()].some((one) => one.hasSender);
  }

  start(run: Run, variables: Variables | undefined): void {
    const { engine } = this.simulator;
    this.#live.add(run);
    for (const { process, startEvents } of this.#surroundings.plan.starts) {
      if (run.isCutOff) return;
      const options = this.#startOptions(run, process, this.#environment.startEvent(run, startEvents));
      this.#tracker.adopt(run, process, () => engine.start(process.id, variables, options));
    }
  }

  /** Lets the next thing happen, if there is any. Call `settle` first. */
  step(): boolean {
    const { engine, clock } = this.simulator;
    const { schedule, staff } = this.#surroundings;
    // A message that expires in the inbox is no reason to go on.
    const due = this.#tracker.timers > 0 ? (clock.due ?? Infinity) : Infinity;
    let next = schedule.next();
    if (staff.needsDispatch && Math.min(next?.time ?? Infinity, due) > clock.time) {
      staff.dispatch(clock.time);
      next = schedule.next();
    }

    const time = Math.min(next?.time ?? Infinity, due);
    if (time > LATEST_TIME) {
      for (const run of this.#live) this.#tracker.cutOff(run);
      return this.#live.size > 0;
    }
    clock.time = Math.max(time, clock.time);
    if (!next || next.time >= due) {
      this.#tracker.cause = 'deadline';
      engine.tick();
      return true;
    }
    schedule.dropFirst();
    if ('act' in next) next.act();
    else this.#serve(next);
    return true;
  }

  /** Passing no options at all is much the fastest way to start. */
  #startOptions(run: Run, process: Process, startEvent: FlowElement | undefined): StartOptions | undefined {
    if (this.#needsKeys) return { startEvent: startEvent?.id, key: `case ${run.number + 1}` };
    const isPlain = process.startEvents.length === 1 && process.startEvents[0]!.trigger === 'none';
    return isPlain ? undefined : { startEvent: startEvent?.id };
  }

  /** Schedules the waits that have opened, and ends the runs in which nothing more can happen. The engine must be idle. */
  settle(): void {
    const { touched } = this.#tracker;
    const now = this.simulator.clock.time;
    // The list may grow meanwhile.
    for (const run of touched) {
      run.isTouched = false;
      if (run.isOver) continue;
      if (!run.isCutOff && run.scheduled < run.waits.length) this.#environment.schedule(newWaits(run), now);
      if (run.pending > 0 && !run.isCutOff) continue;
      const outcome = run.outcome();
      this.#tracker.forget(run, now);
      this.#live.delete(run);
      this.#surroundings.onEnd(run, outcome, now);
    }
    touched.length = 0;
  }

  #serve({ waits }: Occurrence): void {
    const { engine } = this.simulator;
    const { member, step } = waits[0]!;
    const { run } = member;
    const visitsBefore = run.visits.length;
    const isCertain = step.isSideEvent && step.chance === 1 && step.duration !== undefined;
    this.#tracker.cause = isCertain ? 'deadline' : 'other';
    this.#tracker.touch(run);
    for (const open of waits) run.setPending(open, open.isOpen && open.wait.kind === 'timer');

    for (const open of waits) {
      // Only a parallel multiple event needs more than its first definition.
      if (run.isCutOff || run.visits.includes(step, visitsBefore)) return;
      const { wait } = open;
      if (wait.kind === 'choice') this.#environment.choose(engine, open, wait);
      else if (wait.kind === 'trigger' && wait.elements) this.#environment.select(engine, open, wait.elements);
      else if (open.isOpen) engine.complete(wait.id);
    }
  }
}

function newWaits(run: Run): Open[] {
  const opened: Open[] = [];
  for (; run.scheduled < run.waits.length; run.scheduled++) {
    const open = run.waits[run.scheduled]!;
    if (open.isOpen) opened.push(open);
  }
  return opened;
}
