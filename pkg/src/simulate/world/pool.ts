// One pool: its members, its queue, and how much of both there has been.
import type { PoolPlan } from '../plan.js';
import { Heap } from '../lists/heap.js';
import type { Work } from './run.js';

/** What a pool has been through, in milliseconds. */
export class PoolUse {
  /** All the time that was observed, and the part of it within the pool's hours. */
  span = 0;
  openTime = 0;
  /** The working time of all members together. */
  busyTime = 0;
  /** The waiting time of all tasks together. */
  queuedTime = 0;
  maxQueue = 0;
}

/** Hears of each stretch of time in which nothing changed in a pool. */
export interface Observer {
  /** `open` is the part of the stretch within the pool's hours. */
  observe(pool: PoolPlan, from: number, to: number, open: number, waiting: number, busy: number): void;
}

export class Pool {
  readonly plan: PoolPlan;
  use = new PoolUse();
  /** When it is to look at its queue again, because its hours begin. */
  wakesAt: number | undefined = undefined;
  /** Work that another pool took, or that was interrupted, stays here until it comes first. */
  readonly #queue = new Heap<Work>();
  readonly #observer?: Observer;
  #waiting = 0;
  /** The members take turns. Those who have come back wait in a ring, behind those who have not worked yet. */
  readonly #returned: number[] = [];
  #taken = 0;
  #released = 0;
  /** The time of the last change, and what the clock of working time showed then. */
  #since = 0;
  #worked = 0;

  constructor(plan: PoolPlan, observer?: Observer) {
    this.plan = plan;
    this.#observer = observer;
  }

  /** How many tasks are in its queue. */
  get waiting(): number {
    return this.#waiting;
  }

  /** Whether a task waits while a member is free. */
  get canBegin(): boolean {
    return this.#waiting > 0 && this.#taken - this.#released < this.plan.count;
  }

  /** Sets the time of an empty pool. It may go back. */
  resetTime(now: number): void {
    this.#since = now;
    this.#worked = this.plan.hours.workedAt(now);
    this.wakesAt = undefined;
  }

  /** Accounts for the time since the last change, and gives what the clock of working time shows. */
  advance(now: number): number {
    if (now === this.#since) return this.#worked;
    const { use } = this;
    const worked = this.plan.hours.workedAt(now);
    const busy = this.#taken - this.#released;
    use.span += now - this.#since;
    use.openTime += worked - this.#worked;
    use.busyTime += busy * (worked - this.#worked);
    use.queuedTime += this.#waiting * (now - this.#since);
    use.maxQueue = Math.max(use.maxQueue, this.#waiting);
    this.#observer?.observe(this.plan, this.#since, now, worked - this.#worked, this.#waiting, busy);
    this.#since = now;
    this.#worked = worked;
    return worked;
  }

  join(work: Work, now: number): void {
    this.advance(now);
    this.#queue.add(work, -work.open.step.priority, work.number);
    this.#waiting++;
  }

  /** Call this once the work has begun, here or in another pool, or has been interrupted. */
  leave(now: number): void {
    this.advance(now);
    this.#waiting--;
    if (this.#waiting === 0) this.#queue.clear();
  }

  /** Gives the work that is next in line to the member who has been free for longest. */
  assignNext(): Work {
    for (;;) {
      const work = this.#queue.first!;
      this.#queue.dropFirst();
      if (work.startedAt !== undefined || work.endedAt !== undefined) continue;
      const { count } = this.plan;
      work.pool = this.plan;
      work.worker = this.#taken < count ? this.#taken + 1 : this.#returned[this.#taken % count]!;
      this.#taken++;
      return work;
    }
  }

  release({ worker }: Work): void {
    this.#returned[this.#released++ % this.plan.count] = worker;
  }
}
