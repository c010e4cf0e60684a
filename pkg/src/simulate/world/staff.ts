// Gives work to the members of pools, and puts its end on the schedule.
import type { PoolPlan } from '../plan.js';
import { Line } from '../lists/line.js';
import { Pool, PoolUse, type Observer } from './pool.js';
import type { Open, Work } from './run.js';
import type { Schedule } from './schedule.js';

export class Staff {
  readonly pools: Pool[];
  readonly #schedule: Schedule;
  /** The pools in which something has changed since the last `dispatch`. */
  readonly #changed = new Line<Pool>();
  #offers = 0;

  constructor(plans: PoolPlan[], schedule: Schedule, observer?: Observer) {
    this.pools = plans.map((plan) => new Pool(plan, observer));
    this.#schedule = schedule;
  }

  /** Work that needs no pool begins at once. */
  offer(open: Open, length: number, rank: number, now: number): Work {
    const work: Work = {
      open,
      length,
      rank,
      events: undefined,
      number: this.#offers++,
      readyAt: now,
      startedAt: undefined,
      endedAt: undefined,
      done: 0,
      pool: undefined,
      worker: 0,
      interruptedBy: undefined,
    };
    open.work = work;
    if (open.activation) open.activation.work = work;
    open.member.run.setPending(open, true);
    for (const { index } of open.step.pools) {
      this.pools[index]!.join(work, now);
      this.#changed.add(this.pools[index]!);
    }
    if (open.step.pools.length === 0) this.#begin(work, now, now + length);
    return work;
  }

  /** Has an event come just before the work ends. Call this before the next `dispatch`. */
  beforeEnd(work: Work, waits: Open[], rank: number): void {
    if (work.startedAt === undefined) (work.events ??= []).push({ rank, waits });
    else this.#schedule.add(waits, work.startedAt + work.length, rank);
  }

  /** Frees the member who has the work, or takes it out of the queues. */
  end(work: Work, now: number, interruptedBy: Work['interruptedBy']): void {
    work.endedAt = now;
    work.interruptedBy = interruptedBy;
    if (work.startedAt === undefined) return this.#leaveQueues(work, now);
    if (!work.pool) {
      work.done = now - work.startedAt;
      return;
    }
    const pool = this.pools[work.pool.index]!;
    const worked = pool.advance(now);
    work.done = interruptedBy ? worked - work.pool.hours.workedAt(work.startedAt) : work.length;
    pool.release(work);
    this.#changed.add(pool);
  }

  get needsDispatch(): boolean {
    return !this.#changed.isEmpty;
  }

  /** Call this when all else that happens at this time has happened, so that the priorities count among all tasks. */
  dispatch(now: number): void {
    for (let pool = this.#changed.take(); pool; pool = this.#changed.take()) {
      if (!pool.canBegin) continue;
      const { hours } = pool.plan;
      const worked = pool.advance(now);
      const opening = hours.startAt(worked);
      if (opening > now) this.#wake(pool, opening);
      while (opening === now && pool.canBegin) {
        const work = pool.assignNext();
        this.#begin(work, now, work.length === 0 ? now : hours.endAt(worked + work.length));
        this.#leaveQueues(work, now);
      }
    }
  }

  /** Forgets what the pools have been through so far. */
  endWarmUp(now: number): void {
    for (const pool of this.pools) {
      pool.advance(now);
      pool.use = new PoolUse();
    }
  }

  #begin(work: Work, now: number, end: number): void {
    work.startedAt = now;
    this.#schedule.add([work.open], end, work.rank);
    if (!work.events) return;
    for (const { rank, waits } of work.events) this.#schedule.add(waits, end, rank);
  }

  #leaveQueues({ open }: Work, now: number): void {
    for (const { index } of open.step.pools) this.pools[index]!.leave(now);
  }

  #wake(pool: Pool, time: number): void {
    if (pool.wakesAt === time) return;
    pool.wakesAt = time;
    this.#schedule.add(() => this.#changed.add(pool), time, 0);
  }
}
