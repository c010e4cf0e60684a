// Cuts the work into slices that leave the host time for other tasks.
import type { Options } from './settings/options.js';
import type { World } from './world/world.js';

/** In milliseconds: about one frame. */
const SLICE = 16;

export class Pace {
  /** How many runs have ended, those of the warm-up too. */
  done = 0;
  readonly #total: number;
  readonly #options: Pick<Options, 'signal' | 'onProgress'>;
  #sliceEnd = performance.now() + SLICE;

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

  /** Lets things happen in the world until so many more runs have ended, or the signal stops it. */
  async play(world: World, runs: number): Promise<void> {
    const { engine, errors } = world.simulator;
    const goal = this.done + runs;
    do {
      await engine.idle();
      if (errors.length > 0) throw errors[0];
      if (performance.now() >= this.#sliceEnd) await this.#rest();
      if (this.isAborted) return;
      world.settle();
    } while (this.done < goal && world.step());
  }

  async #rest(): Promise<void> {
    this.report();
    await new Promise((resolve) => setTimeout(resolve, 0));
    this.#sliceEnd = performance.now() + SLICE;
  }
}
