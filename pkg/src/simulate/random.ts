/** A counter that steps by the golden ratio, through MurmurHash3's finalizer. `Math.random` takes no seed. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = scramble(seed);
  }

  /** Gives a number from 0 up to 1. */
  next(): number {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return (scramble(this.#state) >>> 0) / 2 ** 32;
  }
}

/** Gives a signed number, because an unsigned one of 32 bits would have to be allocated. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/** Gives nothing if no item has any weight. */
export function draw<T>(items: readonly T[], weightOf: (item: T) => number, random: Random): T | undefined {
  let total = 0;
  for (const item of items) total += weightOf(item);
  let rest = random.next() * total;
  let last: T | undefined;
  for (const item of items) {
    const weight = weightOf(item);
    if (weight === 0) continue;
    rest -= weight;
    if (rest < 0) return item;
    last = item;
  }
  // Rounding can leave a little over.
  return last;
}

/** Gives the seed of a stream of its own, for the part with this number. */
export function subSeed(seed: number, part: number): number {
  return scramble(scramble(seed + 0x9e3779b9) ^ part);
}

/** Gives a number that depends only on the text. */
export function hashOf(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = subSeed(hash, text.charCodeAt(index));
  return hash;
}
