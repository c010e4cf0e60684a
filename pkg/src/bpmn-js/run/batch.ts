// Many runs of the document at once, in an engine of their own.
import type { Progress, Simulate, SimulateOptions, Simulation } from '../../simulate/types.js';

export class Batch {
  /** Set while it runs. */
  progress?: Progress;
  result?: Simulation;
  #controller?: AbortController;

  constructor(
    readonly xml: string,
    readonly changed: () => void,
  ) {}

  /** Stops the batch before it, if that still runs. */
  async run(simulate: Simulate, options: SimulateOptions): Promise<Simulation> {
    this.stop();
    const controller = new AbortController();
    this.#controller = controller;
    const update = (progress?: Progress, result?: Simulation): void => {
      if (this.#controller !== controller) return;
      this.progress = progress;
      this.result = result;
      this.changed();
    };
    const signal = AbortSignal.any([controller.signal, ...(options.signal ? [options.signal] : [])]);
    const onProgress = (progress: Progress): void => {
      update(progress);
      options.onProgress?.(progress);
    };
    let result: Simulation | undefined;
    update({ done: 0, total: options.runs ?? 1000 });
    try {
      result = await simulate(this.xml, { ...options, signal, onProgress });
      return result;
    } finally {
      update(undefined, result);
    }
  }

  stop(): void {
    this.#controller?.abort();
  }
}
