// Makes the engines of one simulation. They take turns in one WebAssembly instance, because a new one takes long to set up.
import { guarded, type WithCore } from '../cores.js';
import type { Simulator as Core } from '../generated/glue.js';
import { inOrderOfDeploys } from './model.js';
import type { Prepared } from './prepare.js';
import { Simulator } from './simulator.js';

export class Simulators {
  readonly #withCore: WithCore;
  readonly #prepared: Prepared;
  /** Frees the last core, and gives a new one. */
  #replace?: (seed: number) => Core;

  constructor(withCore: WithCore, prepared: Prepared) {
    this.#withCore = withCore;
    this.#prepared = prepared;
  }

  /** The last one must not be used again. An event log needs `tellsDepartures`, to hear when tokens leave activities. */
  async next(seed: number, tellsDepartures: boolean): Promise<Simulator> {
    const core = this.#replace ? this.#replace(seed) : await this.#first(seed);
    return guarded(() => new Simulator(core, this.#prepared.plan, tellsDepartures));
  }

  #first(firstSeed: number): Promise<Core> {
    const { documents, options, plan } = this.#prepared;
    const { now, maxSteps, timeZone } = plan.settings;
    const limits = {
      // Without this limit, an endless loop would run for the engine's whole budget before its steps could be counted.
      stepsWithoutWait: maxSteps,
      // The messages that some cases never take must not crowd out those of others.
      ...(plan.arrivals && { inboxMessages: 100_000_000 }),
    };
    const deployOptions = { simulate: true, inclusiveJoin: options.inclusiveJoin };
    const sources = inOrderOfDeploys(documents);

    return this.#withCore(options.wasm, (classes, host) => {
      const make = (seed: number): Core =>
        new classes.Simulator(sources, { seed, limits, timeZone }, deployOptions, now, host);
      let core = make(firstSeed);
      this.#replace = (seed) => {
        guarded(() => core.free());
        core = guarded(() => make(seed));
        return core;
      };
      return core;
    });
  }
}
