// Joda's DateTime and Java's Date, in UTC. A date is its ISO 8601 text.
/* global entries, describe, fail, toInteger, toText, methods */

const DAY = 86_400_000;
const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
const UNITS = { Weeks: 7 * DAY, Days: DAY, Hours: 3_600_000, Minutes: 60_000, Seconds: 1000, Millis: 1, '': 1 };

function dateOf(value) {
  const date = new Date(value ?? NaN);
  return Number.isNaN(date.getTime()) ? fail(`${describe(value)} is not a date`) : date;
}

const timeOf = (value) => dateOf(value).getTime();
const isoText = (value) => dateOf(value).toISOString();
const daysInMonth = (year, month) => new Date(Date.UTC(year, month + 1, 0)).getUTCDate();

const DATE_PROPERTIES = {
  time: (date) => date.getTime(),
  millis: (date) => date.getTime(),
  year: (date) => date.getUTCFullYear(),
  monthOfYear: (date) => date.getUTCMonth() + 1,
  dayOfMonth: (date) => date.getUTCDate(),
  dayOfWeek: (date) => date.getUTCDay() || 7,
  dayOfYear: (date) => Math.floor((date - Date.UTC(date.getUTCFullYear(), 0)) / DAY) + 1,
  hourOfDay: (date) => date.getUTCHours(),
  minuteOfHour: (date) => date.getUTCMinutes(),
  secondOfMinute: (date) => date.getUTCSeconds(),
  millisOfSecond: (date) => date.getUTCMilliseconds(),
};

// A day that the month lacks becomes its last.
function plusMonths(text, months) {
  const date = dateOf(text);
  const month = date.getUTCMonth() + months;
  return isoText(date.setUTCMonth(month, Math.min(date.getUTCDate(), daysInMonth(date.getUTCFullYear(), month))));
}

// Sets a field, by adding the difference from its present value.
const setter = (property, least, most, plus) => (text, given) => {
  const [date, value] = [dateOf(text), toInteger(given)];
  const limit = most ?? daysInMonth(date.getUTCFullYear(), date.getUTCMonth());
  if (value < least || value > limit) fail(`${property} must be from ${least} to ${limit}, found ${value}`);
  return dateMethods[plus](text, value - DATE_PROPERTIES[property](date));
};

function formatField(date, letters) {
  const field = (property) => DATE_PROPERTIES[property](date);
  const padded = (number) => `${number}`.padStart(letters.length, '0');
  const spelled = (name) => (letters.length > 3 ? name : name.slice(0, 3));
  const numbers = { d: 'dayOfMonth', D: 'dayOfYear', e: 'dayOfWeek', H: 'hourOfDay', m: 'minuteOfHour' };
  switch (letters[0]) {
    case 'y':
    case 'Y':
      return padded(letters.length === 2 ? field('year') % 100 : field('year'));
    case 'M':
      return letters.length > 2 ? spelled(MONTHS[date.getUTCMonth()]) : padded(field('monthOfYear'));
    case 'E':
      return spelled(WEEKDAYS[field('dayOfWeek') - 1]);
    case 'h':
      return padded(field('hourOfDay') % 12 || 12);
    case 'a':
      return field('hourOfDay') < 12 ? 'AM' : 'PM';
    case 's':
      return padded(field('secondOfMinute'));
    case 'S':
      return `${field('millisOfSecond')}`.padStart(3, '0').padEnd(letters.length, '0').slice(0, letters.length);
    case 'Z':
      return ['+0000', '+00:00'][letters.length - 1] ?? 'UTC';
    case 'z':
      return 'UTC';
    default:
      return padded(field(numbers[letters[0]] ?? fail(`a date pattern cannot have the letter '${letters[0]}'`)));
  }
}

function formatDate(text, pattern) {
  const date = dateOf(text);
  return toText(pattern).replace(/'([^']*)'|([a-z])\2*/gi, (letters, quoted) =>
    quoted === undefined ? formatField(date, letters) : quoted || "'",
  );
}

// Each of these gives a date.
const dateMethods = {
  toDate: isoText,
  toDateTime: isoText,
  toInstant: isoText,
  parse: (_, text) => isoText(text),
  withMillis: (_, time) => isoText(toInteger(time)),
  plusMonths: (text, months) => plusMonths(text, toInteger(months)),
  minusMonths: (text, months) => plusMonths(text, -toInteger(months)),
  plusYears: (text, years) => plusMonths(text, 12 * toInteger(years)),
  minusYears: (text, years) => plusMonths(text, -12 * toInteger(years)),
  withYear: setter('year', 1, 9999, 'plusYears'),
  withMonthOfYear: setter('monthOfYear', 1, 12, 'plusMonths'),
  withDayOfMonth: setter('dayOfMonth', 1, null, 'plusDays'),
  withDayOfWeek: setter('dayOfWeek', 1, 7, 'plusDays'),
  withHourOfDay: setter('hourOfDay', 0, 23, 'plusHours'),
  withMinuteOfHour: setter('minuteOfHour', 0, 59, 'plusMinutes'),
  withSecondOfMinute: setter('secondOfMinute', 0, 59, 'plusSeconds'),
  withMillisOfSecond: setter('millisOfSecond', 0, 999, 'plusMillis'),
  withTimeAtStartOfDay: (text) => isoText(Math.floor(timeOf(text) / DAY) * DAY),
  withDate: (text, ...fields) => withFields(text, ['Year', 'MonthOfYear', 'DayOfMonth'], fields),
  withTime: (text, ...fields) =>
    withFields(text, ['HourOfDay', 'MinuteOfHour', 'SecondOfMinute', 'MillisOfSecond'], fields),
};

function withFields(text, names, fields) {
  for (const [index, name] of names.entries()) text = dateMethods[`with${name}`](text, fields[index]);
  return text;
}

for (const [unit, length] of entries(UNITS)) {
  dateMethods[`plus${unit}`] = (text, amount) => isoText(timeOf(text) + toInteger(amount) * length);
  dateMethods[`minus${unit}`] = (text, amount) => isoText(timeOf(text) - toInteger(amount) * length);
}

const isBefore = (text, other) => timeOf(text) < timeOf(other);
const isAfter = (text, other) => timeOf(text) > timeOf(other);

Object.assign(methods.string, dateMethods, {
  toString: (text, pattern) => (pattern === undefined ? text : formatDate(text, pattern)),
  toLocalDate: (text) => isoText(text).slice(0, 10),
  isBefore,
  before: isBefore,
  isAfter,
  after: isAfter,
  isEqual: (text, other) => timeOf(text) === timeOf(other),
  isBeforeNow: (text) => isBefore(text, Date.now()),
  isAfterNow: (text) => isAfter(text, Date.now()),
});
