// The queues and the utilisation of the pools over time, in a bounded number of periods.
import type { PoolPlan } from '../plan.js';
import { DAY } from '../time/zone.js';
import type { Timeline } from '../types.js';
import type { Observer } from '../world/pool.js';

const PERIODS = 256;

export class TimelineRecorder implements Observer {
  readonly #pools: PoolPlan[];
  readonly #start: number;
  #end = 0;
  /** It doubles whenever the periods run out, and so comes to whole hours and days. */
  #step = DAY / 1024;
  /** For each pool and period: the waiting time of all tasks together, and the working time of all members. */
  readonly #queued: Float64Array[];
  readonly #busy: Float64Array[];

  constructor(pools: PoolPlan[], start: number) {
    this.#pools = pools;
    this.#start = this.#end = start;
    this.#queued = pools.map(() => new Float64Array(PERIODS));
    this.#busy = pools.map(() => new Float64Array(PERIODS));
  }

  observe({ index, hours }: PoolPlan, from: number, to: number, open: number, waiting: number, busy: number): void {
    this.#end = Math.max(this.#end, to);
    while (to > this.#timeOf(PERIODS)) this.#widen();
    if (waiting + busy === 0) return;
    for (let period = Math.floor((from - this.#start) / this.#step); this.#timeOf(period) < to; period++) {
      const first = Math.max(from, this.#timeOf(period));
      const last = Math.min(to, this.#timeOf(period + 1));
      this.#queued[index]![period]! += waiting * (last - first);
      if (busy === 0) continue;
      const isWhole = first === from && last === to;
      this.#busy[index]![period]! += busy * (isWhole ? open : hours.workedAt(last) - hours.workedAt(first));
    }
  }

  result(): Timeline {
    const length = Math.ceil((this.#end - this.#start) / this.#step);
    const series = <T>(
      figure: (pool: PoolPlan, period: number, from: number, to: number) => T,
    ): Record<string, T[]> => {
      const ofPeriod = (pool: PoolPlan, period: number): T =>
        figure(pool, period, this.#timeOf(period), Math.min(this.#end, this.#timeOf(period + 1)));
      const ofPool = (pool: PoolPlan): T[] => Array.from({ length }, (_, period) => ofPeriod(pool, period));
      return Object.fromEntries(this.#pools.map((pool) => [pool.name, ofPool(pool)]));
    };
    return {
      start: this.#start,
      step: this.#step,
      queues: series(({ index }, period, from, to) => this.#queued[index]![period]! / (to - from)),
      utilisation: series(({ index, count, hours }, period, from, to) => {
        const open = hours.workedAt(to) - hours.workedAt(from);
        return open === 0 ? null : this.#busy[index]![period]! / (count * open);
      }),
    };
  }

  #timeOf(period: number): number {
    return this.#start + period * this.#step;
  }

  #widen(): void {
    this.#step *= 2;
    for (const sums of [...this.#queued, ...this.#busy]) {
      for (let period = 0; period < PERIODS / 2; period++) sums[period] = sums[2 * period]! + sums[2 * period + 1]!;
      sums.fill(0, PERIODS / 2);
    }
  }
}
