// Working hours, time zones and holidays, as people read and type them.
import { lengthOf, week } from '../../simulate/time/week.js';
import { DAY } from '../../simulate/time/zone.js';
import type { Calendar } from '../../simulate/types.js';

type Hours = Calendar['hours'];

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export function formatHours(hours: Hours): string {
  const capitalize = (days: string): string => days.replace(/\B[A-Z]+/g, (letters) => letters.toLowerCase());
  return Object.entries(hours)
    .map(([days, times]) => `${capitalize(days)} ${times}`)
    .join('; ');
}

/** Reads, for example, `Mon-Fri 9-12, 13-17:30; Sat 9-12`. */
export function parseHours(text: string): Hours {
  const refuse = (): never => {
    throw new Error(`“${text}” are not working hours. Try Mon-Fri 9-12, 13-17:30; Sat 9-12.`);
  };
  const day = (name: string): string =>
    name.length >= 3 && DAYS.some((one) => one.startsWith(name)) ? name.slice(0, 3).toUpperCase() : refuse();
  const time = (clock: string): string => {
    const [, hour = '', minute = '00'] = /^(\d\d?)(?::([0-5]\d))?$/.exec(clock) ?? refuse();
    const padded = `${hour.padStart(2, '0')}:${minute}`;
    return padded <= '24:00' ? padded : refuse();
  };
  const span = (range: string): string => {
    const [from, to, ...others] = range.split('-').map(time);
    if (!from || !to || others.length > 0) return refuse();
    // A night shift is rare, and “9-5” is a common way to write a day.
    if (to <= from && !range.includes(':'))
      throw new Error(`“${range}” ends before it begins. Write 9-17 for a day, or 22:00-06:00 for a night.`);
    return `${from}-${to}`;
  };

  const hours: Hours = {};
  const tidy = text.toLowerCase().replace(/\s*(?:[-–]|\bto\b)\s*/g, '-');
  for (const part of tidy.split(';').filter((one) => one.trim() !== '')) {
    const [, names = '', ranges = ''] = /^([a-z,\s-]+)(\d.*)$/.exec(part) ?? refuse();
    const times = wordsOf(ranges).map(span);
    for (const range of wordsOf(names)) {
      const days = range.split('-').map(day);
      if (days.length > 2) refuse();
      const key = days.join('-');
      hours[key] = [hours[key] ?? [], times].flat().join(',');
    }
  }
  return Object.keys(hours).length > 0 ? hours : refuse();
}

const wordsOf = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

/** How long a day with any working hours is on average, in milliseconds. Without a calendar it has 24 hours. */
export function workingDayOf(calendar: Calendar | undefined): number {
  if (!calendar) return DAY;
  try {
    const shifts = week(calendar.hours, 'hours');
    return lengthOf(shifts) / shifts.filter((ofDay) => ofDay.length > 0).length;
  } catch {
    // The row of the hours says what is wrong with them.
    return DAY;
  }
}

export function parseTimeZone(text: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
  } catch (cause) {
    throw new Error(`“${text}” is not a time zone. Try Europe/Berlin.`, { cause });
  }
}

export function parseDate(text: string): string {
  const time = Date.parse(`${text}T00:00Z`);
  if (Number.isNaN(time) || new Date(time).toISOString().slice(0, 10) !== text)
    throw new Error(`“${text}” is not a date. Try 2030-12-25.`);
  return text;
}

export const parseDates = (text: string): string[] => wordsOf(text).map(parseDate);

/** Gives, for example, `2030-01-07 09:30`, in UTC. */
export const formatInstant = (time: number): string =>
  new Date(time)
    .toISOString()
    .replace('T', ' ')
    .replace(/(:00)?\.000Z$|Z$/, '');

export function parseInstant(text: string): number {
  const [, date, clock = '00:00'] = /^(\S+)(?:\s+(\d\d:\d\d(?::[\d.]+)?))?$/.exec(text) ?? [];
  const time = Date.parse(`${parseDate(date ?? text)}T${clock}Z`);
  if (!(time >= 0)) throw new Error(`“${text}” is not a time from 1970 on. Try 2030-01-07 09:00.`);
  return time;
}
