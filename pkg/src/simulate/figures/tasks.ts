// Adds up the work of the runs, task by task.
import type { PoolPlan, Step } from '../plan.js';
import type { TaskFigures } from '../types.js';
import type { Work } from '../world/run.js';
import { ReplicationMeans } from './interval.js';
import { Sample } from './sample.js';

/** The percentiles of more visits than this are estimated. */
const EXACT_VISITS = 2000;

/** How often a pool began a task, how long it worked on it, and how much work was left when deadlines came. */
interface Share {
  begun: number;
  worked: number;
  missed: number;
}

export class TaskRecord {
  readonly step: Step;
  /** A deadline has interrupted it, so its waiting time has a bound. */
  hasDeadline = false;
  readonly #waiting = new Sample(EXACT_VISITS);
  readonly #working = new Sample(EXACT_VISITS);
  readonly #resting = new Sample(EXACT_VISITS);
  readonly #means = new ReplicationMeans();
  /** How often it was interrupted in the queue, and how often at work. */
  #abandoned = 0;
  #cutShort = 0;
  /** How often a deadline took it out of the queue. Work that anything else has called off was not needed. */
  #expired = 0;
  /** For each of its pools. */
  readonly #shares: Share[];

  constructor(step: Step) {
    this.step = step;
    this.#shares = step.pools.map(() => ({ begun: 0, worked: 0, missed: 0 }));
  }

  /** The work must have ended. */
  add({ readyAt, startedAt, endedAt = readyAt, length, done, pool, interruptedBy }: Work): void {
    this.#waiting.add((startedAt ?? endedAt) - readyAt);
    this.hasDeadline ||= interruptedBy === 'deadline';
    if (startedAt === undefined) {
      this.#abandoned++;
      if (interruptedBy === 'deadline') this.#expired++;
      return;
    }
    if (interruptedBy) this.#cutShort++;
    this.#working.add(done);
    this.#resting.add(endedAt - startedAt - done);
    const share = pool && this.#shareOf(pool);
    if (!share) return;
    share.begun++;
    share.worked += done;
    if (interruptedBy === 'deadline') share.missed += length - done;
  }

  endReplication(): void {
    this.#means.note(this.#waiting);
  }

  workedBy(pool: PoolPlan): number {
    return this.#shareOf(pool).worked;
  }

  /** How much work it has brought the pool, done or not. The mean of its duration is steadier than the sum of the draws. */
  demandOn(pool: PoolPlan): number {
    const { begun, worked, missed } = this.#shareOf(pool);
    const mean = this.step.duration?.mean ?? 0;
    return (this.#cutShort > 0 ? worked + missed : begun * mean) + (this.#expired * mean) / this.#shares.length;
  }

  figures(): TaskFigures {
    return {
      count: this.#waiting.count,
      interrupted: this.#abandoned + this.#cutShort,
      resources: this.step.pools.map(({ name }) => name),
      waiting: this.#waiting.spread(),
      working: this.#working.spread(),
      resting: this.#resting.spread(),
      ...this.#means.field(),
    };
  }

  #shareOf(pool: PoolPlan): Share {
    return this.#shares[this.step.pools.indexOf(pool)]!;
  }
}
