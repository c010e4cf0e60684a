// Cuts the work into slices that leave the host time for other tasks.
import type { Options } from './settings/options.js';
import type { World } from './world/world.js';

/** In milliseconds: about one frame. */
const SLICE = 16;
/** So many steps of the engine and the world lie between two looks at the clock. */
const STEPS_PER_LOOK = 64;

export class Pace {
  /** How many runs have ended, those of the warm-up too. */
  done = 0;
  readonly #total: number;
  readonly #options: Pick<Options, 'signal' | 'onProgress'>;
  #sliceEnd = performance.now() + SLICE;
  /** Since the last look at the clock. */
  #steps = 0;

  constructor(total: number, options: Pick<Options, 'signal' | 'onProgress'>) {
    this.#total = total;
    this.#options = options;
  }

  get isAborted(): boolean {
    return this.#options.signal?.aborted === true;
  }

  get isComplete(): boolean {
    return this.done === this.#total;
  }

  report(): void {
    this.#options.onProgress?.({ done: this.done, total: this.#total });
  }

  /** Says that the user's code has run, which may have taken any time. */
  noteCallback(): void {
    this.#steps += STEPS_PER_LOOK;
  }

  /** Whether the slice is over. It looks at the clock only now and then, because that costs more than a step. */
  #isSliceOver(): boolean {
    if (this.#steps < STEPS_PER_LOOK) return false;
    if (performance.now() >= this.#sliceEnd) return true;
    this.#steps = 0;
    return false;
  }

  /** Lets things happen in the world until so many runs have ended in all, or the signal stops it. */
  async play(world: World, goal: number): Promise<void> {
    while (!this.playSlice(world, goal)) await this.#rest();
  }

  /** As `play`, but it returns false if the slice is over first. */
  playSlice(world: World, goal: number): boolean {
    const { simulator } = world;
    for (;;) {
      this.#steps += 1 + simulator.takeSpent();
      if (this.isAborted) return true;
      if (this.#isSliceOver()) return false;
      world.refuseTooManyWaits();
      if (simulator.isUnfinished) {
        simulator.proceed();
        continue;
      }
      world.settle();
      if (simulator.isUnfinished) continue;
      if (this.done >= goal || !world.step()) return true;
    }
  }

  async #rest(): Promise<void> {
    this.report();
    await new Promise((resolve) => setTimeout(resolve, 0));
    this.#sliceEnd = performance.now() + SLICE;
    this.#steps = 0;
  }
}
