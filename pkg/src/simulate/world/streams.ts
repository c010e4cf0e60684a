// The random numbers of one run. What it draws at an element depends on nothing that happens elsewhere.
import type { Step } from '../plan.js';
import { Random, subSeed } from '../random.js';

/** An element draws its durations apart from all else, so that a change of their shape changes no choice. */
export type Purpose = 'duration' | 'decision';

/** Most runs have fewer streams than this, and going through those is quicker than filling a map. */
const FEW = 16;

interface Stream {
  key: number;
  random: Random;
  earlier: Stream | undefined;
}

export class Streams {
  readonly #seed: number;
  #count = 0;
  /** The last of the first few streams. All later ones are in the map. */
  #latest: Stream | undefined = undefined;
  #others: Map<number, Random> | undefined = undefined;

  constructor(seed: number) {
    this.#seed = seed | 0;
  }

  /** A new stream that belongs to no element. */
  ofRun(): Random {
    return new Random(this.#seed);
  }

  at(step: Step, purpose: Purpose): Random {
    const salt = purpose === 'duration' ? 0 : 1;
    const key = 2 * step.index + salt;
    for (let stream = this.#latest; stream; stream = stream.earlier) if (stream.key === key) return stream.random;
    return this.#others?.get(key) ?? this.#add(key, new Random(subSeed(this.#seed, step.hash + salt)));
  }

  #add(key: number, random: Random): Random {
    if (this.#count++ < FEW) this.#latest = { key, random, earlier: this.#latest };
    else (this.#others ??= new Map()).set(key, random);
    return random;
  }
}
