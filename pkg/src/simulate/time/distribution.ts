// Draws durations, in whole milliseconds.
import { EngineError, invalid } from '../../errors.js';
import type { Duration } from '../../public.js';
import { Random } from '../random.js';
import type { Distribution } from '../types.js';

export interface Sampler {
  draw(random: Random): number;
  mean: number;
  isFixed: boolean;
}

/** Tells how many milliseconds a duration has, or rejects under the name of its setting. */
export type Measure = (duration: Duration, name: string) => Promise<number>;

export async function samplerOf(given: Distribution, name: string, measure: Measure): Promise<Sampler> {
  if (typeof given !== 'object') return samplerOf({ min: given, max: given }, name, measure);
  if ('shape' in given) {
    const mean = await measure(given.mean, name);
    if (given.shape === 'exponential') return exponential(mean);
    const deviation = await measure(given.deviation, name);
    if (deviation === 0) return even(mean, mean);
    if (given.shape === 'normal') return normal(mean, deviation);
    if (mean === 0) throw invalid(`${name}.mean must be above 0 for the shape logNormal`, `${name}.mean`);
    return logNormal(mean, deviation);
  }

  const [min, max] = [await measure(given.min, name), await measure(given.max, name)];
  if (min > max) {
    const details = { option: `${name}.min`, mustNotExceed: `${name}.max` };
    throw new EngineError('INVALID_ARGUMENT', `${name}.min must not be above its max`, { details });
  }
  if (given.mode === undefined) return even(min, max);
  const mode = await measure(given.mode, name);
  if (mode < min || mode > max) throw invalid(`${name}.mode must lie from its min to its max`, `${name}.mode`);
  return triangular(min, mode, max);
}

function even(min: number, max: number): Sampler {
  return {
    draw: (random) => min + Math.floor(random.next() * (max - min + 1)),
    mean: (min + max) / 2,
    isFixed: min === max,
  };
}

function triangular(min: number, mode: number, max: number): Sampler {
  const width = max - min;
  const draw = (random: Random): number => {
    const share = random.next();
    if (share * width < mode - min) return Math.round(min + Math.sqrt(share * width * (mode - min)));
    return Math.round(max - Math.sqrt((1 - share) * width * (max - mode)));
  };
  return { draw, mean: (min + mode + max) / 3, isFixed: width === 0 };
}

function exponential(mean: number): Sampler {
  return { draw: (random) => Math.round(mean * Math.log(1 / (1 - random.next()))), mean, isFixed: mean === 0 };
}

function normal(mean: number, deviation: number): Sampler {
  const draw = (random: Random): number => {
    for (;;) {
      const drawn = mean + deviation * standardNormal(random);
      if (drawn >= 0) return Math.round(drawn);
    }
  };
  // Leaving out the negative draws raises the mean. From four deviations on, that is too little to matter.
  return { draw, mean: mean >= 4 * deviation ? mean : estimateMean(draw), isFixed: false };
}

/** The mean and the deviation are those of the durations, and not of their logarithms. */
function logNormal(mean: number, deviation: number): Sampler {
  const variance = Math.log(1 + (deviation / mean) ** 2);
  const [centre, spread] = [Math.log(mean) - variance / 2, Math.sqrt(variance)];
  return { draw: (random) => Math.round(Math.exp(centre + spread * standardNormal(random))), mean, isFixed: false };
}

/** The transform of Box and Muller. */
function standardNormal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
}

function estimateMean(draw: Sampler['draw']): number {
  const [random, draws] = [new Random(1), 20_000];
  let sum = 0;
  for (let index = 0; index < draws; index++) sum += draw(random);
  return sum / draws;
}
