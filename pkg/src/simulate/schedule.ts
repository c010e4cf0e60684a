import type { Wait } from '../public.js';

/** A task's end, or an event's coming. */
export interface Occurrence {
  time: number;
  /** Among those of the same time, the lowest rank comes first. */
  rank: number;
  /** An event with several definitions has a wait for each. */
  waits: Wait[];
}

/** What is to happen in a run, besides the model's own timers. */
export class Schedule {
  /** They are sorted from the latest to the earliest, so that the next one can be popped. */
  readonly #occurrences: Occurrence[] = [];

  add(added: Occurrence): void {
    let [low, high] = [0, this.#occurrences.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const { time, rank } = this.#occurrences[middle]!;
      const isLater = time === added.time ? rank > added.rank : time > added.time;
      if (isLater) low = middle + 1;
      else high = middle;
    }
    this.#occurrences.splice(low, 0, added);
  }

  /** Gives the earliest that still has an open wait. It stays on the schedule until `drop`. */
  next(isOpen: (wait: Wait) => boolean): Occurrence | undefined {
    while (this.#occurrences.at(-1)?.waits.some(isOpen) === false) this.drop();
    return this.#occurrences.at(-1);
  }

  drop(): void {
    this.#occurrences.pop();
  }
}
