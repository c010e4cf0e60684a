// Keeps the mean and the percentiles of any number of durations, in bounded memory.
import type { Durations, Spread } from '../types.js';

const BINS = 20;
/** Each class of durations is 1% wider than the one before. */
const CLASSES_PER_E = 1 / Math.log(1.01);
/** They reach beyond the longest time between two dates. */
const CLASSES = 3800;

/** A duration, and how often it occurred. */
type Weighted = [duration: number, count: number];

export class Sample {
  count = 0;
  sum = 0;
  #min = Infinity;
  #max = 0;
  readonly #exactUpTo: number;
  #values: number[] = [];
  /** For each class, how many durations fell into it and their sum. They take the place of the values. */
  #classes?: Float64Array;

  /** With more durations than `exactUpTo`, a percentile is right to within 1%. */
  constructor(exactUpTo: number) {
    this.#exactUpTo = exactUpTo;
  }

  add(duration: number): void {
    this.count++;
    this.sum += duration;
    if (duration < this.#min) this.#min = duration;
    if (duration > this.#max) this.#max = duration;
    if (this.#classes) return classify(this.#classes, duration);
    if (this.#values.push(duration) <= this.#exactUpTo) return;
    this.#classes = new Float64Array(2 * CLASSES);
    for (const value of this.#values) classify(this.#classes, value);
    this.#values = [];
  }

  spread(): Spread {
    if (this.count === 0) return { mean: 0, p50: 0, p90: 0, max: 0 };
    const { mean, p50, p90, max } = this.durations();
    return { mean, p50, p90, max };
  }

  /** There must be at least one. */
  durations(): Durations {
    const [min, max] = [this.#min, this.#max];
    const bins = Math.max(1, Math.min(BINS, max - min));
    const edge = (index: number): number => min + ((max - min) * index) / bins;
    const histogram = Array.from({ length: bins }, (_, index) => ({
      from: edge(index),
      to: edge(index + 1),
      count: 0,
    }));
    const ranks = [50, 90, 95, 99].map((percent) => Math.ceil((this.count * percent) / 100));
    const percentiles: number[] = [];
    let [bin, seen] = [0, 0];
    for (const [duration, count] of this.#sorted()) {
      while (bin < bins - 1 && duration >= histogram[bin]!.to) bin++;
      histogram[bin]!.count += count;
      seen += count;
      while (seen >= (ranks[percentiles.length] ?? Infinity)) percentiles.push(duration);
    }
    const [p50 = max, p90 = max, p95 = max, p99 = max] = percentiles;
    return { min, mean: this.sum / this.count, p50, p90, p95, p99, max, histogram };
  }

  /** The durations of a class all count as their mean. */
  *#sorted(): Generator<Weighted> {
    for (const duration of Float64Array.from(this.#values).sort()) yield [duration, 1];
    const classes = this.#classes ?? [];
    for (let index = 0; index < classes.length; index += 2) {
      const count = classes[index]!;
      if (count > 0) yield [Math.round(classes[index + 1]! / count), count];
    }
  }
}

function classify(classes: Float64Array, duration: number): void {
  const index = duration === 0 ? 0 : 2 * (1 + Math.floor(Math.log(duration) * CLASSES_PER_E));
  classes[index]!++;
  classes[index + 1]! += duration;
}
