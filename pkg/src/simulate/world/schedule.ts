import { Heap } from './heap.js';
import type { Open } from './run.js';

interface Moment {
  time: number;
  /** Among those of the same time, the lowest rank comes first. */
  rank: number;
}

/** A task's end, or an event's coming. An event with several definitions has a wait for each. */
export interface Occurrence extends Moment {
  waits: Open[];
}

/** A case's arrival, or the start of a pool's working hours. */
export interface Action extends Moment {
  act(): void;
}

const isOpen = (wait: Open): boolean => wait.isOpen;

/** What is to happen, besides the model's own timers. */
export class Schedule extends Heap<Occurrence | Action> {
  constructor() {
    super((one, other) => (one.time === other.time ? one.rank < other.rank : one.time < other.time));
  }

  /** Gives the earliest that can still happen. It stays on the schedule until `dropFirst`. */
  next(): Occurrence | Action | undefined {
    for (;;) {
      const { first } = this;
      if (!first || 'act' in first || first.waits.some(isOpen)) return first;
      this.dropFirst();
    }
  }
}
