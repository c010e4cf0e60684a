import { Heap } from '../lists/heap.js';
import { isOpen, type Open } from './run.js';

/** A task's end, or an event's coming. An event with several definitions has a wait for each. */
export type Occurrence = Open[];

/** A case's arrival, or the start of a pool's working hours. */
export type Action = () => void;

/** What is to happen, besides the model's own timers. The key of each is its time. */
export class Schedule extends Heap<Occurrence | Action> {
  /** Gives the time of the earliest that can still happen, which is then the `first`. */
  nextTime(): number {
    for (;;) {
      const { first } = this;
      if (!first || typeof first === 'function' || first.some(isOpen)) return this.firstKey;
      this.dropFirst();
    }
  }
}
