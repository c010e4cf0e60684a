import type { Wait } from '../public.js';

/** A task's end, or an event's coming. */
export interface Appointment {
  time: number;
  /** Orders those of one time. */
  rank: number;
  /** Several, for an event with several definitions. */
  waits: Wait[];
}

/** What is to happen in a run, besides the model's own timers. */
export class Agenda {
  /** The next one is last. */
  readonly #appointments: Appointment[] = [];

  add(added: Appointment): void {
    let [low, high] = [0, this.#appointments.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const { time, rank } = this.#appointments[middle]!;
      if ((time - added.time || rank - added.rank) > 0) low = middle + 1;
      else high = middle;
    }
    this.#appointments.splice(low, 0, added);
  }

  /** The earliest that still has an open wait. It stays on the agenda until `drop`. */
  next(isOpen: (wait: Wait) => boolean): Appointment | undefined {
    while (this.#appointments.at(-1)?.waits.some(isOpen) === false) this.drop();
    return this.#appointments.at(-1);
  }

  drop(): void {
    this.#appointments.pop();
  }
}
