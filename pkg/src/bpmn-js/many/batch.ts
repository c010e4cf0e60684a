// Many runs of the diagram at once, in an engine of their own.
import type { Progress, Scenario, SimulateOptions, Simulation } from '../../simulate/types.js';
import { fingerprintOf } from './elements.js';
import type { Runner } from './runner.js';
import type { Setup } from './setup.js';

/** A result, with all that it takes to get it again. */
export interface Outcome {
  result: Simulation;
  scenario: Scenario;
  documents: string[];
  options: SimulateOptions;
  /** The options by which a program overruled the scenario. */
  given: SimulateOptions;
}

export class Batch {
  /** Set while it runs. */
  progress?: Progress;
  outcome?: Outcome;
  #controller?: AbortController;

  constructor(
    private readonly setup: Setup,
    private readonly runner: Runner,
    private readonly changed: () => void,
  ) {}

  /** Whether a setting has changed since the outcome. */
  get isStale(): boolean {
    return this.outcome !== undefined && fingerprintOf(this.outcome.scenario) !== fingerprintOf(this.setup.scenario);
  }

  /** Stops the batch before it, if that still runs. The last outcome stays until there is a new one. */
  run(given: SimulateOptions = {}): Promise<Simulation> {
    const { setup } = this;
    return this.#track(given, async (tracking, isLatest) => {
      await setup.described();
      const { scenario } = setup;
      const options = { ...setup.options, ...given, signal: undefined, onProgress: undefined };
      const documents = await setup.documents();
      const result = await this.runner.simulate(documents, { ...options, ...tracking });
      if (isLatest()) this.outcome = { result, scenario, documents, options, given };
      return result;
    });
  }

  /** A log can be large, so none is kept: the same seed gives the same runs again. There is none after a stop. */
  async log({ documents, options }: Outcome, format: 'csv' | 'xes'): Promise<string[] | undefined> {
    const pieces: string[] = [];
    const log = { format, write: (text: string): void => void pieces.push(text) };
    let signal: AbortSignal | undefined;
    await this.#track({}, (tracking) => {
      signal = tracking.signal;
      return this.runner.simulate(documents, { ...options, ...tracking, log, replications: 1 });
    });
    return signal?.aborted ? undefined : pieces;
  }

  stop(): void {
    this.#controller?.abort();
  }

  /** Keeps `progress` true while `work` runs, and lets `stop` reach it. */
  async #track(
    given: SimulateOptions,
    work: (tracking: SimulateOptions, isLatest: () => boolean) => Promise<Simulation>,
  ): Promise<Simulation> {
    this.stop();
    const controller = new AbortController();
    this.#controller = controller;
    const isLatest = (): boolean => this.#controller === controller;
    const show = (progress?: Progress): void => {
      if (!isLatest()) return;
      this.progress = progress;
      this.changed();
    };
    const signal = AbortSignal.any([controller.signal, ...(given.signal ? [given.signal] : [])]);
    const onProgress = (progress: Progress): void => {
      show(progress);
      given.onProgress?.(progress);
    };
    const { runs = 1000, replications = 1 } = this.setup.scenario;
    show({ done: 0, total: (given.runs ?? runs) * (given.replications ?? replications) });
    try {
      return await work({ signal, onProgress }, isLatest);
    } finally {
      show();
    }
  }
}
