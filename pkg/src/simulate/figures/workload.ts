// The figures of tasks and pools, and whether each pool can keep up.
import type { Plan, PoolPlan } from '../plan.js';
import { HOUR } from '../time/zone.js';
import type { Note, PoolFigures, Simulation } from '../types.js';
import type { Pool, PoolUse } from '../world/pool.js';
import type { Run } from '../world/run.js';
import { intervalOf } from './interval.js';
import { TaskRecord } from './tasks.js';

/** A load that is this close to 1 differs from it only by rounding. */
const ROUNDING = 1e-9;

/** A pool in one replication. `worked` is the time that it spent on the counted cases. */
type Replicated = PoolUse & { worked: number };

type Figures = Pick<Simulation, 'resources' | 'tasks' | 'overloaded'> & { notes: Note[] };

export class Workload {
  readonly #plan: Plan;
  /** By the index of the step. */
  readonly #tasks: (TaskRecord | undefined)[];
  /** By the index of the pool. */
  readonly #replications: Replicated[][];
  #cases = 0;
  #cutOffCases = 0;
  /** A timer has started a path, such as a reminder, so long waits may have made more work. */
  #hasTimedWork = false;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#tasks = Array.from({ length: plan.steps.size }, () => undefined);
    this.#replications = plan.pools.map(() => []);
  }

  add({ waits, isCutOff }: Run): void {
    this.#cases++;
    if (isCutOff) this.#cutOffCases++;
    for (const { work, step, wait, isResolved } of waits) {
      if (isResolved && wait.kind === 'timer' && step.isSideEvent) this.#hasTimedWork = true;
      if (work) (this.#tasks[step.index] ??= new TaskRecord(step)).add(work);
    }
  }

  endReplication(pools: Pool[]): void {
    for (const task of this.#tasks) task?.endReplication();
    for (const { plan, use } of pools) {
      const earlier = this.#replications[plan.index]!;
      const worked = sum(this.#tasksOf(plan), (task) => task.workedBy(plan)) - sum(earlier, (one) => one.worked);
      earlier.push({ ...use, worked });
    }
  }

  result(): Figures {
    const { pools } = this.#plan;
    const reached = this.#tasks.filter((task) => task !== undefined);
    const overloaded = pools.filter((pool) => this.#isOverloaded(pool));
    return {
      ...(pools.length > 0 && { resources: Object.fromEntries(pools.map((one) => [one.name, this.#figuresOf(one)])) }),
      tasks: Object.fromEntries(reached.map((task) => [task.step.element.key, task.figures()])),
      ...(overloaded.length > 0 && { overloaded: overloaded.map(({ name }) => name) }),
      notes: pools.flatMap((pool) => this.#notesOn(pool, overloaded.includes(pool))),
    };
  }

  #figuresOf(pool: PoolPlan): PoolFigures {
    const { count, costPerHour } = pool;
    const replications = this.#replications[pool.index]!;
    const total = (field: keyof Replicated): number => sum(replications, (one) => one[field]);
    const costOf = (time: number): number => (costPerHour * time) / HOUR;
    const load = this.#loadOf(pool, this.#tasksOf(pool));
    const utilisation = intervalOf(replications.map((one) => ratio(one.busyTime, count * one.openTime)));
    const meanQueue = intervalOf(replications.map((one) => ratio(one.queuedTime, one.span)));
    const cost = intervalOf(replications.map((one) => costOf(one.worked)));
    return {
      count,
      utilisation: ratio(total('busyTime'), count * total('openTime')),
      ...(load !== undefined && { load }),
      meanQueue: ratio(total('queuedTime'), total('span')),
      maxQueue: replications.reduce((most, one) => Math.max(most, one.maxQueue), 0),
      cost: ratio(costOf(total('worked')), replications.length),
      staffCost: ratio(costOf(count * total('openTime')), replications.length),
      ...(utilisation &&
        meanQueue &&
        cost && { intervals: { utilisation: [utilisation[0], Math.min(1, utilisation[1])], meanQueue, cost } }),
    };
  }

  /** Cases that all arrive at once are a backlog, and have no rate. */
  #loadOf(pool: PoolPlan, tasks: TaskRecord[]): number | undefined {
    const { arrivals } = this.#plan;
    if (!arrivals || arrivals.every.mean === 0 || this.#cases === 0) return undefined;
    const casesPerWeek = arrivals.hours.perWeek / arrivals.every.mean;
    const workPerCase = sum(tasks, (task) => task.demandOn(pool)) / this.#cases;
    return (casesPerWeek * workPerCase) / (pool.count * pool.hours.perWeek);
  }

  /** At a load of exactly 1, the queue stays short only if nothing is left to chance. */
  #isOverloaded(pool: PoolPlan): boolean {
    const patient = this.#tasksOf(pool).filter(({ hasDeadline }) => !hasDeadline);
    const load = this.#loadOf(pool, patient) ?? 0;
    const isRegular = this.#plan.arrivals?.every.isFixed && patient.every(({ step }) => step.duration?.isFixed ?? true);
    return load > (isRegular ? 1 + ROUNDING : 1 - ROUNDING);
  }

  #notesOn(pool: PoolPlan, isOverloaded: boolean): Note[] {
    const { name, count } = pool;
    const load = this.#loadOf(pool, this.#tasksOf(pool)) ?? 0;
    if (!isOverloaded && load <= 1 + ROUNDING) return [];
    const setting = `resources.${name}.count`;
    if (this.#cutOffCases > 0) {
      const message = `the pool '${name}' cannot keep up, but cases were cut off at maxSteps: ${this.#cutOffCases} of ${this.#cases}. Look for a loop that they never leave, before you add members`;
      return [{ code: 'POOL_OVERLOADED', message, setting, details: { load } }];
    }
    const needed = Math.floor(load * count + ROUNDING) + 1;
    const result = isOverloaded ? 'its queue grows without end' : 'only deadlines keep its queue from growing';
    const advice =
      isOverloaded && this.#hasTimedWork
        ? `It needs up to ${needed} members, and has ${count}. Fewer may do, because timers start more work while cases wait`
        : `It needs at least ${needed} members, and has ${count}`;
    const message = `the pool '${name}' gets ${Math.round(load * 100)}% of the work that it can do, so ${result}. ${advice}`;
    return [{ code: 'POOL_OVERLOADED', message, setting, details: { load, needed } }];
  }

  #tasksOf(pool: PoolPlan): TaskRecord[] {
    return this.#tasks.filter((task): task is TaskRecord => task?.step.pools.includes(pool) === true);
  }
}

const sum = <T>(items: T[], amountOf: (item: T) => number): number =>
  items.reduce((total, item) => total + amountOf(item), 0);

const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
