// The rows for arrivals, pools and their hours, and for who does which task.
import type { Calendar, Distribution, ElementSettings, ResourcePool, Scenario } from '../../simulate/types.js';
import type { Model } from '../model.js';
import { meanOf, toIso, withMean } from './distributions.js';
import { poolsByElement } from './elements.js';
import { AMOUNT, distributionFields, noteRow, numberField, parseNumber, rowOf, textField, whole } from './fields.js';
import type { Action, Field, Range, Row, Slot } from './fields.js';
import { slotOf } from './flow-rows.js';
import { formatHours, parseDates, parseHours, parseTimeZone, workingDayOf } from './hours.js';
import { entryOf, withEntry } from './records.js';

const CASES_A_DAY: Range = { min: 0.001, max: 1_000_000, expected: 'a number from 0.001 to 1,000,000' };
const MEMBERS = whole(1, 1_000_000);
const PRIORITY = whole(-1_000_000, 1_000_000);

export function arrivalRows(scenario: Scenario): Row[] {
  const { arrivals } = scenario;
  const every: Slot<Distribution> = {
    setting: 'arrivals.every',
    name: 'Time between cases',
    value: arrivals?.every,
    set: (value) => ({ ...scenario, arrivals: value === undefined ? undefined : { ...arrivals, every: value } }),
  };
  const day = workingDayOf(arrivals?.calendar);
  const casesADay = arrivals ? day / meanOf(arrivals.every) : NaN;
  const rate: Slot<number> = {
    setting: 'casesADay',
    name: 'Cases a day',
    value: Number.isFinite(casesADay) ? Number(casesADay.toPrecision(4)) : undefined,
    set(cases) {
      if (cases === undefined) return every.set(undefined);
      return every.set(withMean(arrivals?.every ?? { shape: 'exponential', mean: toIso(day) }, day / cases));
    },
  };
  // Emptying either field removes the hours too, which must not happen while one number is typed over another.
  const confirmed = (field: Field): Field => ({ ...field, needsConfirming: true });
  const rows: Row[] = [
    rowOf(rate.name, confirmed(numberField(rate, CASES_A_DAY))),
    { key: every.setting, label: every.name, fields: distributionFields(every, '').map(confirmed) },
  ];
  if (!arrivals)
    return [noteRow('alone', 'Without arrivals each case runs alone, so none waits for another.'), ...rows];

  // Other hours bring the same number of cases a day.
  const setCalendar = (calendar?: Calendar): Scenario => {
    const factor = workingDayOf(calendar) / day;
    const stretched = factor === 1 ? arrivals.every : withMean(arrivals.every, meanOf(arrivals.every) * factor);
    return { ...scenario, arrivals: { every: stretched, calendar } };
  };
  const calendar = { setting: 'arrivals.calendar', name: 'arrivals', value: arrivals.calendar, set: setCalendar };
  return [...rows, ...calendarRows(calendar, scenario)];
}

function calendarRows({ setting, name, value: calendar, set }: Slot<Calendar>, { timeZone = 'UTC' }: Scenario): Row[] {
  const hours: Slot<Calendar['hours']> = {
    setting: `${setting}.hours`,
    name: `Hours of ${name}`,
    value: calendar?.hours,
    set: (value) => set(value && { ...calendar, hours: value }),
  };
  const hoursField = textField(hours, formatHours, parseHours, 'Always, or Mon-Fri 9-17');
  const rows = [rowOf('Hours', { ...hoursField, needsConfirming: true }, { look: 'wide' })];
  if (!calendar) return rows;
  const zone: Slot<string> = {
    setting: `${setting}.timeZone`,
    name: `Time zone of ${name}`,
    value: calendar.timeZone,
    set: (value) => set({ ...calendar, timeZone: value }),
  };
  const holidays: Slot<string[]> = {
    setting: `${setting}.holidays`,
    name: `Holidays of ${name}`,
    value: calendar.holidays,
    set: (value) => set({ ...calendar, holidays: value }),
  };
  const holidaysField = textField(holidays, (dates) => dates.join(', '), parseDates, 'None, or 2030-12-25, …');
  return [
    ...rows,
    rowOf('Time zone', textField(zone, String, parseTimeZone, timeZone), { look: 'wide' }),
    rowOf('Holidays', holidaysField, { look: 'wide' }),
  ];
}

/** `roles` are the lanes and candidate groups, which a pool of the same name takes over. */
export function poolRows(scenario: Scenario, roles: string[]): Row[] {
  const pools = Object.entries(scenario.resources ?? {});
  const isFree = (name: string): boolean => entryOf(scenario.resources, name) === undefined;
  const calendar = pools.at(-1)?.[1].calendar ?? scenario.arrivals?.calendar;
  const adding = (name: string, label: string, field: string): Action => ({
    name: label,
    label,
    leadsTo: `resources.${name}.${field}`,
    apply: () => ({ ...scenario, resources: withEntry(scenario.resources, name, { count: 1, calendar }) }),
  });
  let number = pools.length + 1;
  while (!isFree(`Pool ${number}`)) number++;
  const actions = [
    ...roles.filter(isFree).map((role) => adding(role, `Add ${role}`, 'count')),
    adding(`Pool ${number}`, 'Add a pool', 'name'),
  ];
  return [
    ...(pools.length === 0 ? [noteRow('none', 'A pool is people or machines of one kind. Tasks queue for it.')] : []),
    ...pools.flatMap(([name, pool], index) =>
      // A row keeps its key when the pool is renamed, so that the focus stays in it.
      rowsOfPool(scenario, name, pool).map((row, place) => ({ ...row, key: `pool ${index} ${place}` })),
    ),
    { key: 'add', label: '', actions },
  ];
}

function rowsOfPool(scenario: Scenario, name: string, pool: ResourcePool): Row[] {
  const setting = `resources.${name}`;
  const replace = (value?: ResourcePool): Scenario => ({
    ...scenario,
    resources: withEntry(scenario.resources, name, value),
  });
  const slot = <Key extends keyof ResourcePool>(key: Key, label: string): Slot<NonNullable<ResourcePool[Key]>> => ({
    setting: `${setting}.${key}`,
    name: label,
    value: pool[key] ?? undefined,
    set: (value) => replace({ ...pool, [key]: value }),
  });
  const rename = (text: string): Scenario => {
    if (text === '') throw new Error('A pool needs a name.');
    if (text !== name && entryOf(scenario.resources, text)) throw new Error(`There is already a pool “${text}”.`);
    const renamed = Object.entries(scenario.resources!).map(([key, one]) => [key === name ? text : key, one] as const);
    return { ...scenario, resources: Object.fromEntries(renamed) };
  };
  const nameField: Field = {
    setting: `${setting}.name`,
    name: `Name of ${name}`,
    text: name,
    read: rename,
    needsConfirming: true,
    isDerived: true,
  };
  const count = slot('count', `Members of ${name}`);
  const readCount = (text: string): Scenario => count.set(parseNumber(text, MEMBERS));
  return [
    rowOf('', nameField, { look: 'heading', actions: [{ name: `Remove ${name}`, apply: () => replace() }] }),
    rowOf('Members', { ...numberField(count, MEMBERS), read: readCount }),
    rowOf('Cost an hour, each', numberField(slot('costPerHour', `Cost an hour of ${name}`), AMOUNT, 0)),
    ...calendarRows(slot('calendar', name), scenario),
  ];
}

export function assignmentRows(scenario: Scenario, elements: ElementSettings[], model: Model): Row[] {
  const pools = Object.entries(scenario.resources ?? {});
  if (pools.length === 0) return [];
  const listed = poolsByElement(scenario);
  const unlisting = new Set(pools.filter(([, pool]) => !pool.elements).map(([name]) => name));
  const assign = (id: string, chosen: string): Scenario => {
    const changed = pools.map(([name, pool]) => {
      // A pool that lists a task does only those that it lists, so it takes those of its role along.
      const ofRole = elements
        .filter((one) => !listed.has(one.id) && one.work?.resources.includes(name))
        .map((one) => one.id);
      const others = (pool.elements ?? (name === chosen ? ofRole : [])).filter((other) => other !== id);
      const ids = name === chosen ? [...others, id] : others;
      return [name, { ...pool, elements: ids.length > 0 ? ids : undefined }] as const;
    });
    return { ...scenario, resources: Object.fromEntries(changed) };
  };
  const rows = elements.flatMap(({ id, work }): Row[] => {
    if (!work) return [];
    const label = model.name(id);
    const byRole = (listed.has(id) ? work.roles : work.resources).filter((name) => unlisting.has(name));
    const pool: Field = {
      setting: `pools.${id}`,
      name: `Pool of ${label}`,
      text: listed.get(id) ?? '',
      choices: [
        ['', byRole.length > 0 ? `${byRole.join(' or ')}, by its role` : 'No pool'],
        ...pools.map(([name]): [string, string] => [name, name]),
      ],
      read: (chosen) => assign(id, chosen),
    };
    const priority = numberField(slotOf(scenario, 'priorities', id, `Priority of ${label}`), PRIORITY, 'Priority');
    return [{ key: pool.setting, label, elementId: id, fields: [pool, priority] }];
  });
  return [
    noteRow('order', 'A pool takes the highest priority first, and then the oldest. The usual one is 50.'),
    ...rows,
  ];
}
