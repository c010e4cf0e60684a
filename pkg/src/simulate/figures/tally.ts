// Adds up the runs: where their tokens went, how they ended, and how long they took.
import type { FlowElement } from '../model.js';
import type { Plan, Step } from '../plan.js';
import type { Ending, Simulation } from '../types.js';
import type { Outcome, Run } from '../world/run.js';
import { ReplicationMeans } from './interval.js';
import { Sample } from './sample.js';

/** With queues, the percentiles of more cases than this are estimated, so that memory stays flat. */
const EXACT_CASES = 20_000;

type Counted = Omit<Ending, 'share'>;

export class Tally {
  runs = 0;
  readonly #plan: Plan;
  readonly #visits: Float64Array;
  readonly #endings = new Map<string, Counted>();
  /** Most runs complete at one end event, and are found here without a key being made. */
  readonly #usualEndings = new Map<FlowElement, Counted>();
  readonly #durations: Sample;
  readonly #means = new ReplicationMeans();

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#visits = new Float64Array(plan.steps.size);
    this.#durations = new Sample(plan.hasQueues ? EXACT_CASES : Infinity);
  }

  add(run: Run, outcome: Outcome, duration: number): void {
    this.runs++;
    for (const { index } of run.visits) this.#visits[index]!++;
    if (outcome.kind === 'completed' || outcome.kind === 'terminated') this.#durations.add(duration);
    this.#endingOf(outcome).count++;
  }

  endReplication(): void {
    this.#means.note(this.#durations);
  }

  visitsOf({ index }: Step): number {
    return this.#visits[index]!;
  }

  result(): Pick<Simulation, 'runs' | 'visits' | 'names' | 'endings'> {
    const steps = [...this.#plan.steps.values()];
    const endings = [...this.#endings.values()].map((ending) => ({ ...ending, share: ending.count / this.runs }));
    return {
      runs: this.runs,
      visits: Object.fromEntries(steps.map((step) => [step.element.key, this.visitsOf(step)])),
      names: Object.fromEntries(steps.flatMap(({ element: { key, name } }) => (name ? [[key, name]] : []))),
      endings: endings.sort((one, other) => other.count - one.count),
    };
  }

  times(): Pick<Simulation, 'durations' | 'interval'> {
    return this.#durations.count === 0 ? {} : { durations: this.#durations.durations(), ...this.#means.field() };
  }

  #endingOf({ kind, code, elements }: Outcome): Counted {
    const onlyEnd = kind === 'completed' && elements.length === 1 ? elements[0] : undefined;
    const usual = onlyEnd && this.#usualEndings.get(onlyEnd);
    if (usual) return usual;

    const places = elements.length > 1 ? [...new Set(elements)].sort(byKey) : elements;
    let key = code === undefined ? kind : `${kind} ${code}`;
    for (const place of places) key += `\0${place.key}`;
    let ending = this.#endings.get(key);
    if (!ending) {
      ending = { kind, ...(code !== undefined && { code }), elements: places.map(labelOf), count: 0 };
      this.#endings.set(key, ending);
    }
    if (onlyEnd) this.#usualEndings.set(onlyEnd, ending);
    return ending;
  }
}

const byKey = (one: FlowElement, other: FlowElement): number => (one.key < other.key ? -1 : 1);
const labelOf = ({ key: id, name }: FlowElement): Ending['elements'][number] => (name ? { id, name } : { id });
