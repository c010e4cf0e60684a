import { coresOf } from '../cores.js';
import type { Api } from '../entry.js';
import { Experiment } from './experiment.js';
import { prepare } from './prepare.js';
import type { Simulate } from './types.js';

export function createSimulate(createEngine: Api['createEngine']): Simulate {
  const withCore = coresOf(createEngine);
  return async (source, options) => {
    const prepared = await prepare(createEngine, source, options);
    prepared.problems.throwIfAny();
    return new Experiment(withCore, prepared).play();
  };
}
