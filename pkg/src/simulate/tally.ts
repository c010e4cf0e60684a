// Adds up the runs.
import type { Plan } from './plan.js';
import type { Outcome } from './run.js';
import type { Durations, Ending, Simulation } from './types.js';

const BINS = 20;

export class Tally {
  runs = 0;
  readonly #elements: Plan['elements'];
  readonly #visits: Map<string, number>;
  readonly #endings = new Map<string, Omit<Ending, 'share'>>();
  readonly #durations: number[] = [];

  constructor(elements: Plan['elements']) {
    this.#elements = elements;
    this.#visits = new Map([...elements.keys()].map((id) => [id, 0]));
  }

  add({ elementIds, ...outcome }: Outcome, visits: Map<string, number>, duration: number): void {
    this.runs++;
    for (const [id, count] of visits) this.#visits.set(id, (this.#visits.get(id) ?? 0) + count);
    if (outcome.kind === 'completed' || outcome.kind === 'terminated') this.#durations.push(duration);

    const ids = [...new Set(elementIds)].sort();
    const key = JSON.stringify([outcome, ids]);
    const ending = this.#endings.get(key) ?? { ...outcome, elements: ids.map((id) => this.#label(id)), count: 0 };
    ending.count++;
    this.#endings.set(key, ending);
  }

  result(): Pick<Simulation, 'runs' | 'visits' | 'names' | 'endings' | 'durations'> {
    const endings = [...this.#endings.values()].map((ending) => ({ ...ending, share: ending.count / this.runs }));
    return {
      runs: this.runs,
      visits: Object.fromEntries(this.#visits),
      names: Object.fromEntries([...this.#elements.values()].flatMap(({ id, name }) => (name ? [[id, name]] : []))),
      endings: endings.sort((one, other) => other.count - one.count),
      ...(this.#durations.length > 0 && { durations: summarize(Float64Array.from(this.#durations).sort()) }),
    };
  }

  #label(id: string): Ending['elements'][number] {
    const name = this.#elements.get(id)?.name;
    return name ? { id, name } : { id };
  }
}

function summarize(sorted: Float64Array): Durations {
  const percentile = (percent: number): number => sorted[Math.ceil((sorted.length * percent) / 100) - 1]!;
  const [min, max] = [sorted[0]!, percentile(100)];
  const bins = Math.max(1, Math.min(BINS, max - min));
  const edge = (index: number): number => min + ((max - min) * index) / bins;
  const histogram = Array.from({ length: bins }, (_, index) => ({ from: edge(index), to: edge(index + 1), count: 0 }));
  let [bin, sum] = [0, 0];
  for (const duration of sorted) {
    while (bin < bins - 1 && duration >= histogram[bin]!.to) bin++;
    histogram[bin]!.count++;
    sum += duration;
  }
  const [p50, p90, p95, p99] = [percentile(50), percentile(90), percentile(95), percentile(99)];
  return { min, mean: sum / sorted.length, p50, p90, p95, p99, max, histogram };
}
