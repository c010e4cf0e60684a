import { mismatch, whole, type Check } from './check.js';
import { invalid } from './errors.js';
import type { Clock } from './types/options.js';

/** The range of `Date`. */
export const time = whole(-8.64e15, 8.64e15);

/** Months are kept apart, because their length depends on where they begin. */
export interface Span {
  months: number;
  milliseconds: number;
}

const ISO_DURATION =
  /^P(?!$)(?:(\d+)Y)?(?:(\d+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T(?!$)(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/;
const UNITS = [604_800_000, 86_400_000, 3_600_000, 60_000, 1000];

export const duration: Check<Span> = (value, name) => {
  const match = typeof value === 'string' ? ISO_DURATION.exec(value.replace(',', '.')) : null;
  const part = (index: number): number => Number(match?.[index] ?? 0);
  const milliseconds = match ? UNITS.reduce((sum, unit, index) => sum + unit * part(index + 3), 0) : value;
  if (typeof milliseconds !== 'number' || !(milliseconds >= 0)) {
    throw mismatch(name, 'milliseconds from 0, or an ISO 8601 duration such as "PT10M"', value);
  }
  return { months: part(1) * 12 + part(2), milliseconds: Math.round(milliseconds) };
};

export function after(start: number, { months, milliseconds }: Span): number {
  const date = new Date(start);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + months);
  // A month after 31 January is the end of February.
  if (date.getUTCDate() !== day) date.setUTCDate(0);
  return date.getTime() + milliseconds;
}

export interface TimeSource {
  now(): number;
  /** Only a manual clock has this. */
  set?(time: number): void;
}

export function timeSource(clock: 'system' | 'manual' | Clock = 'system', start?: number): TimeSource {
  if (clock === 'manual') {
    let now = start ?? 0;
    return { now: () => now, set: (to) => void (now = time(to, 'the time')) };
  }
  if (start !== undefined) throw invalid("options.now needs clock: 'manual'");
  return { now: clock === 'system' ? () => Date.now() : () => time(Math.floor(clock.now()), 'clock.now()') };
}
