// The random numbers of one run. What it draws at an element depends on nothing that happens elsewhere.
import type { Step } from '../plan.js';
import { Random, subSeed } from '../random.js';

/** An element draws its durations apart from all else, so that a change of their shape changes no choice. */
export type Purpose = 'duration' | 'decision';

/** Most runs draw at fewer elements than this, and going through those is quicker than filling a map. */
const FEW = 16;

interface OfStep extends Record<Purpose, Random> {
  step: Step;
  earlier: OfStep | undefined;
}

export class Streams {
  readonly #seed: number;
  #count = 0;
  /** Those of the last of the first few steps. All later ones are in the map. */
  #latest: OfStep | undefined = undefined;
  #others: Map<Step, OfStep> | undefined = undefined;

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** A new stream that belongs to no element. */
  ofRun(): Random {
    return new Random(this.#seed);
  }

  at(step: Step, purpose: Purpose): Random {
    let streams = this.#latest;
    while (streams && streams.step !== step) streams = streams.earlier;
    streams ??= this.#others?.get(step) ?? this.#add(step);
    return purpose === 'duration' ? streams.duration : streams.decision;
  }

  #add(step: Step): OfStep {
    const duration = new Random(subSeed(this.#seed, step.hash));
    const decision = new Random(subSeed(this.#seed, step.hash + 1));
    const streams = { step, duration, decision, earlier: this.#latest };
    if (this.#count++ < FEW) this.#latest = streams;
    else (this.#others ??= new Map()).set(step, streams);
    return streams;
  }
}
