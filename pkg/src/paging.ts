// What the paged calls share: their limits, and the text of a cursor.
import { mismatch, whole, type Check } from './check.js';
import type { Cursor } from './reports.js';
import type { Page } from './types/queries.js';

export const DEFAULT_LIMIT = 50;

const after: Check<Cursor> = (value, name) => {
  const [, time, number] = /^(-?\d{1,16})\.(\d{1,16})$/.exec(typeof value === 'string' ? value : '') ?? [];
  if (time === undefined) throw mismatch(name, 'the `next` of an earlier page', value);
  return [Number(time), Number(number)];
};

export const pagingChecks = { limit: whole(1, 10_000), after };

export function pageOf<T>(items: T[], next: Cursor | null | undefined): Page<T> {
  return next ? { items, next: next.join('.') } : { items };
}

/** For sorting instances, newest first. */
export function newestFirst([time, number]: Cursor, [otherTime, otherNumber]: Cursor): number {
  return otherTime - time || otherNumber - number;
}
