// Turns what the clocks of a time zone show into points in time.
export const [MINUTE, HOUR, DAY, WEEK] = [60_000, 3_600_000, 86_400_000, 604_800_000];

export class Zone {
  readonly #format: Intl.DateTimeFormat;
  /** The offset at the start of each week since 1970 that has been asked for. `Intl` is slow. */
  readonly #weeks = new Map<number, number>();

  constructor(name: string) {
    this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset', year: 'numeric' });
  }

  /**
   * `shown` is a date and a time of day, counted as if they were in UTC. A time that the clocks repeat means its first
   * occurrence, and one that they skip is moved on by the length of the gap.
   */
  timeOf(shown: number): number {
    const [before, after] = [this.#offsetAt(shown - DAY), this.#offsetAt(shown + DAY)];
    const isAfterChange = this.#offsetAt(shown - before) !== before && this.#offsetAt(shown - after) === after;
    return shown - (isAfterChange ? after : before);
  }

  #offsetAt(time: number): number {
    const week = Math.floor(time / WEEK);
    const offset = this.#offsetOfWeek(week);
    return offset === this.#offsetOfWeek(week + 1) ? offset : this.#lookUp(time);
  }

  #offsetOfWeek(week: number): number {
    if (this.#weeks.size > 100) this.#weeks.clear();
    if (!this.#weeks.has(week)) this.#weeks.set(week, this.#lookUp(week * WEEK));
    return this.#weeks.get(week)!;
  }

  #lookUp(time: number): number {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(this.#format.format(time)) ?? [];
    const size = Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * 1000;
    return sign === '-' ? -size : size;
  }
}

/** Gives the start of a date such as `2030-12-25` in UTC, or nothing if there is no such date. */
export function parseDate(text: string): number | undefined {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  // `Date.parse` takes 30 February for a day in March.
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text) ? time : undefined;
}

/** Reads an ISO 8601 date, with or without a time of day. Without an offset, it is meant in the zone. */
export function parseTime(text: string, timeZone: string): number | undefined {
  const match = /^(.{10})(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text);
  const [, date = '', timeOfDay = '00:00', offset] = match ?? [];
  const time = Date.parse(`${date}T${timeOfDay}${offset ?? 'Z'}`);
  if (parseDate(date) === undefined || Number.isNaN(time)) return undefined;
  return offset === undefined ? new Zone(timeZone).timeOf(time) : time;
}
