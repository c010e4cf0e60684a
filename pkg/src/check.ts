// Checks arguments before they reach the core, which would ignore a misspelt option and would not name a wrong one.
import { invalid, wellFormed, type EngineError } from './errors.js';

/** Returns the value to use, or throws. */
export type Check<T> = (value: unknown, name: string) => T;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** Goes by the tag and not by `instanceof`, so that values from another realm pass. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return tagOf(value) === 'Object';
}

/** An object literal of any realm has a prototype that has none itself. */
export function isPlain(value: unknown): boolean {
  if (!isRecord(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === 'bigint') return 'a bigint';
  if (Object(value) !== value) return String(value);
  return `an instance of ${(value as object).constructor?.name || tagOf(value)}`;
}

export function mismatch(name: string, expected: string, value: unknown): EngineError {
  return invalid(`${name} must be ${expected}, found ${describe(value)}`, name);
}

export function rule<T>(expected: string, passes: (value: unknown) => boolean): Check<T> {
  return (value, name) => {
    if (!passes(value)) throw mismatch(name, expected, value);
    return value as T;
  };
}

export function whole(least: number, most: number): Check<number> {
  const passes = (value: number): boolean => Number.isInteger(value) && value >= least && value <= most;
  return rule(`a whole number from ${least} to ${most}`, (value) => passes(value as number));
}

export function oneOf<const T extends string>(...choices: T[]): Check<T> {
  return rule(`one of ${choices.join(', ')}`, (value) => choices.includes(value as T));
}

/** The core holds UTF-8, in which half of a surrogate pair becomes a replacement character. */
export const text: Check<string> = (value, name) => {
  if (typeof value !== 'string') throw mismatch(name, 'a string', value);
  return wellFormed(value);
};

export const flag = rule<boolean>('true or false', (value) => typeof value === 'boolean');
export const count = whole(0, 2 ** 32 - 1);
export const record = rule<Record<string, unknown>>('an object', isRecord);

export function list<T>(check: Check<T>): Check<T[]> {
  return (value, name) => {
    if (!Array.isArray(value)) throw mismatch(name, 'an array', value);
    return Array.from(value, (item, index) => check(item, `${name}[${index}]`));
  };
}

export function callable<T>(value: unknown, name: string): T {
  if (typeof value !== 'function') throw mismatch(name, 'a function', value);
  return value as T;
}

/** Checks an optional object of optional fields, and copies those that are set. */
export function fields<T>(checks: { [K in keyof T]: Check<T[K]> }): Check<Partial<T>> {
  return (value, name) => {
    const checked: Partial<T> = {};
    if (value === undefined) return checked;
    const source = record(value, name);
    // `Object.entries` would double the time.
    for (const given of Object.keys(source)) {
      const field = source[given];
      if (field === undefined) continue;
      if (!Object.hasOwn(checks, given)) {
        const option = `${name}.${given}`;
        throw invalid(`${option} is unknown; expected one of ${Object.keys(checks).join(', ')}`, option);
      }
      const key = given as keyof T;
      checked[key] = checks[key](field, `${name}.${given}`);
    }
    return checked;
  };
}
