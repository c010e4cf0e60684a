// Working time: a clock that runs only within a calendar's hours.
import { EngineError } from '../../errors.js';
import { doubled } from '../lists/doubled.js';
import { lengthOf, type Week } from './week.js';
import { DAY, WEEK, Zone } from './zone.js';

export interface Hours {
  /** How much of an ordinary week they cover, in milliseconds. */
  readonly perWeek: number;
  /** What the clock of working time shows at this time. Only the difference of two readings means anything. */
  workedAt(time: number): number;
  /** The last time at which the clock shows this. Work that is ready at closing time begins at the next opening. */
  startAt(worked: number): number;
  /** The first time at which the clock shows this. Work that fills the day ends at closing time. */
  endAt(worked: number): number;
}

export const ALL_HOURS: Hours = {
  perWeek: WEEK,
  workedAt: (time) => time,
  startAt: (worked) => worked,
  endAt: (worked) => worked,
};

/** The hours are worked out day by day, so their reach has a limit. */
const MAX_YEARS = 3000;
/** A search looks first among so many stretches on either side of the last one, so that its cost does not grow. */
const NEARBY = 4;
/** 1 January 1970 was a Thursday. */
const FIRST_WEEKDAY = 3;

export class CalendarHours implements Hours {
  readonly perWeek: number;
  readonly #week: Week;
  readonly #zone: Zone;
  readonly #holidays: Set<number>;
  readonly #lastDay: number;
  /** The first day that has not been worked out, counted from 1970. */
  #nextDay: number;
  /** How many stretches of working time have been worked out. */
  #count = 0;
  /** When each of them begins. */
  #starts: Float64Array = new Float64Array(1);
  /** The working time before each, and after the last. */
  #worked: Float64Array = new Float64Array(2);
  #lastEnd = -Infinity;
  /** The stretch that was found last. The next question is most often about the same one. */
  #recent = 0;

  /** `holidays` are the starts of dates in UTC. No time before `origin` may be asked about. */
  constructor(week: Week, timeZone: string, holidays: number[], origin: number) {
    this.perWeek = lengthOf(week);
    this.#week = week;
    this.#zone = new Zone(timeZone);
    this.#holidays = new Set(holidays.map((date) => date / DAY));
    // A shift that covers the origin may have begun a day earlier, in a zone that is behind UTC.
    this.#nextDay = Math.floor(origin / DAY) - 2;
    this.#lastDay = this.#nextDay + MAX_YEARS * 366;
  }

  workedAt(time: number): number {
    while (this.#lastEnd <= time) this.#addDay();
    if (time <= this.#starts[0]!) return 0;
    const stretch = this.#find(this.#starts, time);
    return Math.min(this.#worked[stretch]! + time - this.#starts[stretch]!, this.#worked[stretch + 1]!);
  }

  startAt(worked: number): number {
    while (this.#worked[this.#count]! <= worked) this.#addDay();
    const stretch = this.#find(this.#worked, worked);
    return this.#starts[stretch]! + worked - this.#worked[stretch]!;
  }

  endAt(worked: number): number {
    return this.startAt(worked - 1) + 1;
  }

  /** Gives the last stretch whose number is not above the value. The numbers rise. */
  #find(numbers: Float64Array, value: number): number {
    const recent = this.#recent;
    const last = this.#count - 1;
    if (numbers[recent]! <= value && (recent === last || value < numbers[recent + 1]!)) return recent;
    let low = Math.max(recent - NEARBY, 0);
    let high = Math.min(recent + NEARBY, last);
    if (numbers[low]! > value) low = 0;
    if (numbers[high]! <= value) high = last;
    while (low < high) {
      const middle = (low + high + 1) >>> 1;
      if (numbers[middle]! <= value) low = middle;
      else high = middle - 1;
    }
    this.#recent = low;
    return low;
  }

  #addDay(): void {
    const day = this.#nextDay++;
    if (day > this.#lastDay) {
      const message = `the simulation would follow a calendar for more than ${MAX_YEARS} years: shorten the durations, or take fewer runs`;
      throw new EngineError('LIMIT_EXCEEDED', message, { details: { limit: 'calendarYears' } });
    }
    if (this.#holidays.has(day)) return;
    const weekday = (((day + FIRST_WEEKDAY) % 7) + 7) % 7;
    for (const [from, to] of this.#week[weekday]!) {
      const start = Math.max(this.#zone.timeOf(day * DAY + from), this.#lastEnd);
      const end = this.#zone.timeOf(day * DAY + to);
      if (end <= start) continue;
      const stretch = this.#count++;
      if (stretch === this.#starts.length)
        [this.#starts, this.#worked] = [doubled(this.#starts), doubled(this.#worked)];
      this.#starts[stretch] = start;
      this.#worked[stretch + 1] = this.#worked[stretch]! + end - start;
      this.#lastEnd = end;
    }
  }
}
