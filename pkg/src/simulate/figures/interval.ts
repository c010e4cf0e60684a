import type { Interval } from '../types.js';

/** The 97.5th percentile of Student's t, for 1 to 5 degrees of freedom. */
const FIRST_QUANTILES = [12.7062, 4.3027, 3.1824, 2.7764, 2.5706];

/** Beyond the table, a series in the reciprocal of the degrees of freedom is right to three decimals. */
function quantile(degrees: number): number {
  const series = [1.95996, 2.37227, 2.8225, 2.55585, 1.58953];
  return FIRST_QUANTILES[degrees - 1] ?? series.reduce((sum, term, power) => sum + term / degrees ** power, 0);
}

/** The 95% confidence interval of the mean of independent figures, none of which can be negative. It needs two. */
export function intervalOf(figures: number[]): Interval | undefined {
  const { length } = figures;
  if (length < 2) return undefined;
  const mean = figures.reduce((sum, figure) => sum + figure) / length;
  const variance = figures.reduce((sum, figure) => sum + (figure - mean) ** 2, 0) / (length - 1);
  const margin = quantile(length - 1) * Math.sqrt(variance / length);
  return [Math.max(0, mean - margin), mean + margin];
}

/** Keeps the mean of each replication, from totals that run on through all of them. */
export class ReplicationMeans {
  readonly #means: number[] = [];
  #before = { sum: 0, count: 0 };

  /** Call this at the end of each replication. */
  note({ sum, count }: { sum: number; count: number }): void {
    if (count > this.#before.count) this.#means.push((sum - this.#before.sum) / (count - this.#before.count));
    this.#before = { sum, count };
  }

  /** Gives a field to spread into the figures, or none. */
  field(): { interval?: Interval } {
    const interval = intervalOf(this.#means);
    return interval ? { interval } : {};
  }
}
