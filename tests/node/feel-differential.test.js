// Compares FEEL with feelin, an independent implementation, on generated expressions.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { evaluate, isRange } from 'feelin';
import { expressions, VARIABLES } from './feel-expressions.js';
import { engineWith } from './support.js';

const SEED = Number(process.env.FEEL_SEED ?? 1);
const COUNT = Number(process.env.FEEL_COUNT ?? 1500);

/** Where the two differ, and why. Each is asked about one form, and the values of its operands, on which both agree. */
const DIFFERENCES = {
  'a date plus hours stays a date in DMN, and becomes a date and time in feelin': ({ form, ours, theirs }) =>
    /<date> . <days>/.test(form) && String(theirs).startsWith(`${ours}T`),
  'feelin does not multiply durations': ({ form, theirs }) => /<(days|months)> \*/.test(form) && theirs === null,
  'feelin lacks four of the range relations': ({ form, theirs }) =>
    /^(coincides|during|finishes|starts)\(/.test(form) && theirs === null,
  'lists of different lengths are unequal in DMN, and not comparable in feelin': ({ form, values: [a, b], ours }) =>
    form === '(<list> = <list>)' && a?.length !== b?.length && ours === false,
  'feelin ignores offsets when it subtracts': ({ form, values: [a, b], ours }) =>
    form === '(<moment> - <moment>)' && secondsIn(ours) === (Date.parse(a) - Date.parse(b)) / 1000,
  'feelin keeps days in a years and months duration': ({ form, ours, theirs }) =>
    form.startsWith('years and months') && String(theirs).replace(/\d+D$/, '').replace(/^-?P$/, 'P0M') === ours,
  'a month is whole once its day comes again, but feelin lets the end of a shorter month do': ({ form, values }) =>
    form.startsWith('years and months') && values.every((date) => /-(2[89]|3.)$/.test(date)),
  '`x between a and b` is `x >= a and x <= b` in DMN, but feelin puts the ends in order': ({ form, values, ours }) =>
    form.includes(' between ') && values[1] > values[2] && ours === false,
  'position -1 is the last item in DMN, and the one before it when feelin changes a list': ({ form, values }) =>
    /^(insert before|list replace|remove)\(/.test(form) && values[1] < 0,
  'a position outside the list is an error in DMN, and allowed in feelin': ({ form, values: [list, at], ours }) =>
    /^(sublist|insert before|list replace|remove)\(/.test(form) && Math.abs(at) > list?.length && ours === null,
  'feelin takes the wrong item for the median of an odd count': ({ form, values: [list], ours }) =>
    form === 'median(<list>)' && ours === list?.toSorted((a, b) => a - b)[(list.length - 1) / 2],
  'DMN sorts the result of mode': ({ form, ours, theirs }) =>
    form === 'mode(<list>)' && comparable(ours) === comparable(theirs?.toSorted((a, b) => a - b)),
  "feelin's text shows the rounding errors of doubles": ({ form, ours, theirs }) =>
    form === 'string(<number>)' && comparable(Number(ours)) === comparable(Number(theirs)),
};

function secondsIn(duration) {
  const [, sign, ...parts] = /^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?$/.exec(duration);
  return [86400, 3600, 60, 1].reduce((sum, unit, index) => sum + unit * (parts[index] ?? 0), 0) * (sign ? -1 : 1);
}

/** feelin counts in doubles and we in decimals, so numbers are compared to 12 digits. */
const rounded = (_, part) => (typeof part === 'number' ? Number(part.toPrecision(12)) : part);
/** JSON has no ranges. We give their text, and feelin their parts. */
const rangeText = (it) => `${it['start included'] ? '[' : '('}${it.start}..${it.end}${it['end included'] ? ']' : ')'}`;
const comparable = (value) => JSON.stringify(isRange(value) ? rangeText(value) : value, rounded);

function feelin(text) {
  try {
    return evaluate(text, VARIABLES).value;
  } catch (error) {
    return error;
  }
}

test('generated expressions have the value that feelin gives, or differ for a known reason', async (t) => {
  const engine = await engineWith(t, []);
  const unexplained = [];

  /** Goes from the leaves up, so that a difference is blamed on the form that causes it. Undefined once they differ. */
  async function agreedValue({ text, form, operands }) {
    const values = [];
    for (const operand of operands) values.push(await agreedValue(operand));
    if (values.includes(undefined)) return undefined;
    const [ours, theirs] = [await engine.evaluate(`=${text}`, VARIABLES), feelin(text)];
    if (comparable(ours) === comparable(theirs)) return ours;
    if (!Object.values(DIFFERENCES).some((explains) => explains({ form, values, ours, theirs }))) {
      unexplained.push(`${form} of ${comparable(values)} is ${comparable(ours)}, and ${comparable(theirs)} in feelin`);
    }
    return undefined;
  }

  let agreed = 0;
  for (const expression of expressions(SEED, COUNT)) if (((await agreedValue(expression)) ?? null) !== null) agreed++;
  t.diagnostic(`${agreed} of ${COUNT} expressions agree throughout on a value that is not null`);
  assert.deepEqual([...new Set(unexplained)], []);
  assert.ok(agreed > 0.7 * COUNT);
});
