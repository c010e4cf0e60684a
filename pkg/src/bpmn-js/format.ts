// Numbers, durations and values, as people read and type them.
import type { Json } from '../public.js';

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000, s: 1000, ms: 1 });

export const formatCount = (count: number): string => count.toLocaleString('en');

export const formatShare = (share: number): string =>
  share > 0 && share < 0.001 ? '<0.1%' : share.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 });

/** Rounds to the largest unit and the one after it. Offer `formatExactDuration` with it, for example as a title. */
export function formatDuration(milliseconds: number): string {
  const largest = UNITS.findIndex(([, size]) => milliseconds >= size);
  const step = largest < 0 ? 1 : (UNITS[largest + 1]?.[1] ?? 1);
  return formatExactDuration(Math.round(milliseconds / step) * step);
}

/** Gives every unit down to milliseconds, as in `1 d 23 h 59 min`. */
export function formatExactDuration(milliseconds: number): string {
  let rest = Math.round(milliseconds);
  const parts: string[] = [];
  for (const [unit, size] of UNITS) {
    if (rest >= size) parts.push(`${formatCount(Math.floor(rest / size))} ${unit}`);
    rest %= size;
  }
  return parts.join(' ') || '0 s';
}

/** Gives, for example, `Message “paid” with key “7”`. The name and the key are left out if there are none. */
export function quoted(kind: string, name?: string, key?: string): string {
  let text = kind;
  if (name) text += ` “${name}”`;
  if (key !== undefined) text += ` with key “${key}”`;
  return text;
}

/** JSON, or else plain text. What begins like JSON has to be JSON, so that a slip does not turn a list into text. */
export function parseValue(text: string): Json {
  if (/^\s*-?[1-9]\d*\s*$/.test(text) && !Number.isSafeInteger(Number(text)))
    throw new RangeError('A number cannot keep so many digits. Put it in quotes to make it text.');
  try {
    return JSON.parse(text, refuseInfinity) as Json;
  } catch (cause) {
    if (cause instanceof RangeError) throw cause;
    if (/^\s*["[{]/.test(text)) throw new Error(`The value is not JSON: ${messageOf(cause)}`, { cause });
    return text;
  }
}

function refuseInfinity(_key: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new RangeError('The number is too large.');
  return value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
