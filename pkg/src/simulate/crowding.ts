// Keeps the cases that are under way within the memory.
import { EngineError } from '../errors.js';
import type { Note } from './types.js';
import type { Pool } from './world/pool.js';

/** No more cases arrive once so many waits are open, or the engine's memory has this size. */
const CROWDED_WAITS = 250_000;
const CROWDED_BYTES = 2 ** 30;

/** The cases that have arrived may still multiply their waits, but only up to here. */
export const MAX_WAITS = 1_000_000;

export const isCrowded = (waits: number, memoryBytes: number): boolean =>
  waits >= CROWDED_WAITS || memoryBytes >= CROWDED_BYTES;

export function crowdingNote(arrived: number, runs: number, isInWarmUp: boolean): Note {
  const reason = `only ${arrived} of ${runs} cases arrived, because so much was then waiting that more might not fit into memory`;
  const message = isInWarmUp ? `${reason}. The figures include the cases of the warm-up that were under way` : reason;
  return { code: 'TOO_MANY_WAITING', message, setting: 'runs', details: { arrived } };
}

export function tooManyWaits(pools: Pool[]): EngineError {
  const [longest] = [...pools].sort((one, other) => other.waiting - one.waiting);
  const queue = longest?.waiting ? ` The longest queue is that of the pool '${longest.plan.name}'.` : '';
  const message = `more than ${MAX_WAITS} tasks and events wait at once.${queue} Take fewer runs`;
  return new EngineError('LIMIT_EXCEEDED', message, { details: { limit: 'waits' } });
}
