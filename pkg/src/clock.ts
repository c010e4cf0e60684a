import { mismatch, whole, type Check } from './check.js';
import { invalid } from './errors.js';
import type { Clock } from './types/options.js';
import type { Duration } from './types/values.js';

/** The end of the range of `Date`. */
export const LATEST_TIME = 8.64e15;
/** `setTimeout` takes a longer delay as none. */
export const LONGEST_TIMEOUT = 2 ** 31 - 1;

export const time = whole(-LATEST_TIME, LATEST_TIME);

export const DURATION = 'milliseconds from 0, or an ISO 8601 duration such as "PT10M"';

/** Only the core reads the text, because it knows the calendar. */
export const duration: Check<Duration> = (value, name) => {
  if (typeof value === 'string' || (typeof value === 'number' && value >= 0)) return value;
  throw mismatch(name, DURATION, value);
};

export interface TimeSource extends Partial<Clock> {
  now(): number;
  /** Nobody drives the system clock, so the engine sets timers of its own for it. */
  isSystem?: true;
  /** Only a manual clock has this. */
  set?(time: number): void;
}

export function timeSource(clock: 'system' | 'manual' | Clock = 'system', start?: number): TimeSource {
  if (clock === 'manual') {
    let now = start ?? 0;
    return {
      now: () => now,
      set(to) {
        now = time(to, 'the time');
      },
    };
  }
  if (start !== undefined) throw invalid("options.now needs clock: 'manual'", 'options.now');
  if (clock === 'system') return { now: () => Date.now(), isSystem: true };
  const lease = (): number | undefined =>
    clock.lease === undefined ? undefined : whole(1, Number.MAX_SAFE_INTEGER)(clock.lease, 'clock.lease');
  // This refuses a wrong lease at once. The getter below reads it again, because a host may change it.
  lease();
  return {
    now: () => time(Math.floor(clock.now()), 'clock.now()'),
    wakeAt: (due) => clock.wakeAt(due),
    get lease() {
      return lease();
    },
  };
}
