import { Experiment } from './experiment.js';
import { prepare } from './prepare.js';
import type { CreateEngine } from './simulator.js';
import type { Simulate } from './types.js';

export function createSimulate(createEngine: CreateEngine): Simulate {
  return async (source, options) => {
    const prepared = await prepare(createEngine, source, options);
    prepared.problems.throwIfAny();
    return new Experiment(createEngine, prepared).play();
  };
}
