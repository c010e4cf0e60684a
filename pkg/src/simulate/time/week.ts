// Reads a calendar's hours, such as `{ 'MON-FRI': '09:00-12:00,13:00-17:00' }`.
import { mismatch, record, text, type Check } from '../../check.js';
import { invalid } from '../../errors.js';
import { DAY, HOUR, MINUTE, WEEK } from './zone.js';

/** In milliseconds from the midnight before it. A night shift ends after more than a day. */
export type Shift = [from: number, to: number];

/** For each day from Monday on, the shifts that begin on it, the earliest first. They may overlap. */
export type Week = Shift[][];

const DAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];

export const week: Check<Week> = (value, name) => {
  const shifts: Week = DAYS.map(() => []);
  for (const [days, times] of Object.entries(record(value, name))) {
    const given = rangesOf(text(times, `${name}.${days}`)).map((range) => shiftOf(range, `${name}.${days}`));
    for (const day of rangesOf(days).flatMap((range) => daysOf(range, name))) shifts[day]!.push(...given);
  }
  if (shifts.flat().length === 0)
    throw invalid(`${name} must name some days and times, such as MON-FRI and 09:00-17:00`, name);
  return shifts.map((ofDay) => ofDay.sort((one, other) => one[0] - other[0]));
};

/** Word processors turn a hyphen into a dash. */
function rangesOf(list: string): string[][] {
  return list.split(',').map((range) => range.split(/[-–]/).map((end) => end.trim()));
}

function daysOf(range: string[], name: string): number[] {
  const indexOf = (day: string): number =>
    day.length < 3 ? -1 : DAYS.findIndex((one) => one.startsWith(day.toUpperCase()));
  const [first = -1, last = first] = range.map(indexOf);
  if (first < 0 || last < 0 || range.length > 2) {
    throw mismatch(name, 'by days such as MON-FRI or SAT,SUN', range.join('-'));
  }
  const count = ((last - first + DAYS.length) % DAYS.length) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) % DAYS.length);
}

function shiftOf(range: string[], name: string): Shift {
  const [from = NaN, to = NaN] = range.map(timeOfDay);
  // A night shift needs two digits for its end, so that 9:00-5:00 is not taken for twenty hours.
  const isAmbiguous = to <= from && !/^\d\d:/.test(range[1]!);
  if (!(from < DAY && to <= DAY) || range.length > 2 || isAmbiguous) {
    throw mismatch(name, 'times such as 09:00-12:00,13:00-17:00 or 22:00-06:00', range.join('-'));
  }
  return [from, to > from ? to : to + DAY];
}

function timeOfDay(time: string): number {
  const [, hours, minutes] = /^(\d\d?):([0-5]\d)$/.exec(time) ?? [];
  return Number(hours) * HOUR + Number(minutes) * MINUTE;
}

/** The name of the first day on which a shift begins before the one before it has ended. */
export function dayWithOverlap(shifts: Week): string | undefined {
  const overlaps = (ofDay: Shift[]): boolean => ofDay.slice(1).some(([from], index) => from < ofDay[index]![1]);
  const name = DAYS[shifts.findIndex(overlaps)];
  return name && name[0] + name.slice(1).toLowerCase();
}

/** How much of a week its shifts cover, in milliseconds. */
export function lengthOf(shifts: Week): number {
  const minutes = new Uint8Array(WEEK / MINUTE);
  for (const [day, ofDay] of shifts.entries()) {
    for (const [from, to] of ofDay) {
      for (let time = from; time < to; time += MINUTE) minutes[((day * DAY + time) % WEEK) / MINUTE] = 1;
    }
  }
  return minutes.reduce((sum, isCovered) => sum + isCovered, 0) * MINUTE;
}
