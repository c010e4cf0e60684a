// What the form is made of, as plain data: each field shows a part of a scenario, and makes a new scenario from its text.
import type { Distribution, Scenario } from '../../simulate/types.js';
import { formatCount } from '../format.js';
import { formatDistribution, parseDistribution, SHAPES, shapeOf, withShape, type Shape } from './distributions.js';

export interface Field {
  /** Its path among the options of `simulate`, such as `resources.Clerk.count`. Notes name it so. */
  setting: string;
  /** The accessible name, which says what it is without the row around it. */
  name: string;
  text: string;
  /** Takes trimmed text, and throws if that is wrong. */
  read(text: string): Scenario;
  placeholder?: string;
  title?: string;
  /** The values and labels of a list to choose from. */
  choices?: [value: string, label: string][];
  /** Its text is taken only once it is confirmed, because rows come and go with it. */
  needsConfirming?: boolean;
  /** It is another view of a field beside it, or no setting of its own. */
  isDerived?: boolean;
}

export interface Action {
  name: string;
  label?: string;
  apply(): Scenario;
  /** The setting whose field gets the focus afterwards. */
  leadsTo?: string;
}

export interface Row {
  key: string;
  label: string;
  /** A heading begins a group of rows, and a wide row has its fields below its label. */
  look?: 'heading' | 'wide' | 'note';
  /** The element that it outlines. A click on that element leads here. */
  elementId?: string;
  fields?: Field[];
  actions?: Action[];
  /** What follows from the text, such as the share that a weight gives. */
  effect?: string;
  /** Why the result may differ from what is set. */
  caveat?: string;
}

export interface Group {
  title: string;
  rows: Row[];
}

export const noteRow = (key: string, label: string): Row => ({ key, label, look: 'note' });

/** A row with one field. */
export const rowOf = (label: string, field: Field, more?: Partial<Row>): Row => ({
  key: field.setting,
  label,
  fields: [field],
  ...more,
});

export interface Range {
  min: number;
  max: number;
  isWhole?: boolean;
  takesPercent?: boolean;
  /** What to type, after “is not”. */
  expected: string;
}

export const AMOUNT: Range = { min: 0, max: Number.MAX_SAFE_INTEGER, expected: 'a number from 0, such as 2.5' };
export const PROBABILITY: Range = { min: 0, max: 1, takesPercent: true, expected: 'from 0 to 1, such as 0.2 or 20%' };

export function whole(min: number, max: number): Range {
  return { min, max, isWhole: true, expected: `a whole number from ${formatCount(min)} to ${formatCount(max)}` };
}

/** Drops the noise of binary fractions, as in `1 - 0.8`. */
export const tidy = (value: number): number => Number(value.toPrecision(12));

/** A comma counts only between thousands, so that `0,5` is refused and not read as 5. */
export function parseNumber(text: string, { min, max, isWhole, takesPercent, expected }: Range): number {
  const [, digits, percent] = /^(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)\.?\d*)\s*(%?)$/.exec(text) ?? [];
  const written = digits ? Number(digits.replaceAll(',', '')) : NaN;
  const value = percent ? tidy(written / 100) : written;
  const fits = value >= min && value <= max && (!isWhole || Number.isInteger(value)) && (!percent || takesPercent);
  if (!fits) throw new Error(`“${text}” is not ${expected}.`);
  return value;
}

/** One value of a scenario. Setting it to `undefined` removes it. */
export interface Slot<T> {
  setting: string;
  name: string;
  value: T | undefined;
  set: (value: T | undefined) => Scenario;
}

export function textField<T>(
  { setting, name, value, set }: Slot<T>,
  format: (value: T) => string,
  parse: (text: string) => T,
  placeholder?: string,
): Field {
  const text = value === undefined ? '' : format(value);
  return { setting, name, text, placeholder, read: (typed) => set(typed === '' ? undefined : parse(typed)) };
}

export function numberField(slot: Slot<number>, range: Range, placeholder?: string | number): Field {
  const format = (value: number): string =>
    value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 20 });
  return textField(slot, format, (text) => parseNumber(text, range), placeholder?.toString());
}

/** The text of a distribution and, once there is one, a list of the shapes. */
export function distributionFields(slot: Slot<Distribution>, placeholder: string): Field[] {
  const { setting, name, value, set } = slot;
  const shape = value === undefined ? 'fixed' : shapeOf(value);
  const field = textField(slot, formatDistribution, (text) => parseDistribution(text, shape), placeholder);
  if (value === undefined) return [field];
  return [
    { ...field, title: `${SHAPES[shape].parts}, such as ${SHAPES[shape].example}` },
    {
      setting: `${setting}.shape`,
      name: `Distribution: ${name}`,
      text: shape,
      choices: Object.entries(SHAPES).map(([key, { label }]) => [key, label]),
      read: (chosen) => set(withShape(value, chosen as Shape)),
    },
  ];
}
