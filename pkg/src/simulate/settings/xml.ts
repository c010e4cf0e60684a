// What the readers of a file's settings share.
import type { SimulationSetting } from '../../public.js';
import { inDocument } from '../model.js';
import type { Place } from './problems.js';

/** Settings in the shape of a `Scenario`, whose values have not been checked. */
export type Unchecked = Record<string, unknown>;

export const attributesOf = ({ attributes }: SimulationSetting): Record<string, string | undefined> =>
  Object.fromEntries(attributes);

export const childrenOf = (parent: SimulationSetting | undefined, tag: string): SimulationSetting[] =>
  parent?.children.filter(({ name }) => name === tag) ?? [];

export const childOf = (parent: SimulationSetting | undefined, tag: string): SimulationSetting | undefined =>
  childrenOf(parent, tag)[0];

export const placeOf = ({ line, column }: SimulationSetting, document: number, elementId?: string): Place =>
  inDocument<Place>({ line, column, ...(elementId !== undefined && { elementId }) }, document);

/** Any other text stays as it is, so that the check of its setting can show it. */
export function numberOf(text: string | undefined): number | string | undefined {
  return text !== undefined && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
}

/** Leaves out the fields without a value. */
export function defined(fields: Unchecked): Unchecked {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Gives the object at `key`, which is made if it is missing. An element may have the id `__proto__`. */
export function partOf(settings: Unchecked, key: string): Unchecked {
  if (!Object.hasOwn(settings, key)) put(settings, key, {});
  return settings[key] as Unchecked;
}

export function put(settings: Unchecked, key: string, value: unknown): void {
  Object.defineProperty(settings, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Adds to a calendar's hours. The same days may be named more than once. */
export function addHours(hours: Unchecked, days: string, times: string): void {
  put(hours, days, Object.hasOwn(hours, days) ? `${hours[days] as string},${times}` : times);
}

/** Adds a task to a pool's `elements`. */
export function addTask(scenario: Unchecked, pool: string, key: string): void {
  const settings = partOf(partOf(scenario, 'resources'), pool);
  ((settings.elements ??= []) as string[]).push(key);
}
