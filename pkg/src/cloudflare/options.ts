// Checks the `options` of a `DurableEngine`.
import { migrationChecks } from '../changes.js';
import { callable, fields } from '../check.js';
import { duration } from '../clock.js';
import { eventTypes, limits } from '../arguments.js';
import type { DurableOptions } from './types.js';

/** For what the engine checks itself. */
const unchecked = <T>(value: unknown): T => value as T;

export const durableOptions = fields<DurableOptions>({
  keepOutcomes: duration,
  lease: duration,
  forward: callable,
  onEvents: callable,
  eventTypes,
  migrateOnWake: (value, name) => (typeof value === 'boolean' ? value : fields(migrationChecks)(value, name)),
  history: unchecked,
  timeZone: unchecked,
  onFault: unchecked,
  onDamaged: unchecked,
  limits,
  onError: unchecked,
  inclusiveJoin: unchecked,
});
