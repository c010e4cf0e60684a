// EL's coercions and operators on JSON values. Failures are thrown as text, which becomes the message as it is.

const { hasOwn, keys, entries } = Object;
const { isArray } = Array;

const kindOf = (value) =>
  value === null ? 'null' : isArray(value) ? 'list' : typeof value === 'object' ? 'map' : typeof value;

function describe(value) {
  if (typeof value === 'object') return value === null ? 'null' : `a ${kindOf(value)}`;
  if (typeof value !== 'string') return `the ${typeof value} ${value}`;
  return `the string ${JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value)}`;
}

function fail(message) {
  throw message;
}

function toNumber(value) {
  if (typeof value === 'number') return value;
  if (value === null || value === '') return 0;
  if (typeof value === 'string' && /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(value)) return +value;
  return fail(`cannot coerce ${describe(value)} to a number`);
}

function toBoolean(value) {
  if (typeof value === 'boolean') return value;
  if (typeof value === 'string') return value.toLowerCase() === 'true';
  return value === null ? false : fail(`cannot coerce ${describe(value)} to a boolean`);
}

// As Java's toString.
function print(value) {
  if (value === null || typeof value !== 'object') return `${value}`;
  const parts = [];
  for (const [key, member] of entries(value)) parts.push(isArray(value) ? print(member) : `${key}=${print(member)}`);
  return isArray(value) ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

const toText = (value) => (value === null ? '' : print(value));

// As Java's equals, which coerces nothing.
function same(a, b) {
  if (a === b) return true;
  if (typeof a !== 'object' || kindOf(a) !== kindOf(b) || keys(a).length !== keys(b).length) return false;
  for (const key of keys(a)) if (!hasOwn(b, key) || !same(a[key], b[key])) return false;
  return true;
}

function eq(a, b) {
  if (a === b) return true;
  if (a === null || b === null) return false;
  if (typeof a === 'number' || typeof b === 'number') return toNumber(a) === toNumber(b);
  if (typeof a === 'boolean' || typeof b === 'boolean') return toBoolean(a) === toBoolean(b);
  return typeof a === 'string' || typeof b === 'string' ? print(a) === print(b) : same(a, b);
}

// Its sign orders the two. Null beside a value gives NaN, which fails every comparison.
function order(a, b) {
  if (a === b) return 0;
  if (a === null || b === null) return NaN;
  if (typeof a === 'number' || typeof b === 'number') return toNumber(a) - toNumber(b);
  if (typeof a === 'string' || typeof b === 'string') return (print(a) > print(b)) - (print(a) < print(b));
  if (typeof a === 'boolean' && typeof b === 'boolean') return a - b;
  return fail(`cannot compare ${describe(a)} with ${describe(b)}`);
}

// The member is the wire format's stand-in for a list or a map of which only the size is read.
const count = (value) => (isArray(value) ? value.length : (value['\0size'] ?? keys(value).length));

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files and returns it
const operators = {
  toBoolean,
  toText,
  eq,
  ne: (a, b) => !eq(a, b),
  lt: (a, b) => (typeof a === 'number' && typeof b === 'number' ? a < b : order(a, b) < 0),
  gt: (a, b) => (typeof a === 'number' && typeof b === 'number' ? a > b : order(a, b) > 0),
  le: (a, b) => (typeof a === 'number' && typeof b === 'number' ? a <= b : order(a, b) <= 0),
  ge: (a, b) => (typeof a === 'number' && typeof b === 'number' ? a >= b : order(a, b) >= 0),
  add: (a, b) => toNumber(a) + toNumber(b),
  subtract: (a, b) => toNumber(a) - toNumber(b),
  multiply: (a, b) => toNumber(a) * toNumber(b),
  divide: (a, b) => (a === null && b === null ? 0 : toNumber(a) / toNumber(b)),
  remainder: (a, b) => (a === null && b === null ? 0 : toNumber(a) % (toNumber(b) || fail('division by zero'))),
  negate: (value) => 0 - toNumber(value),
  not: (value) => !toBoolean(value),
  empty: (value) => value === null || value === '' || (typeof value === 'object' && count(value) === 0),
};
