// What JUEL calls in the library, and Flowable's functions on a variable's value.
/* global isArray, toText, same, find, lacks, operators, members, copyOf, property, methodOf */
/* global EXECUTION, fact, methodsOn */

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

function base64(text) {
  const escapes = encodeURIComponent(text).match(/%..|./g) ?? [];
  const bytes = escapes.map((part) => (part.length > 1 ? Number.parseInt(part.slice(1), 16) : part.charCodeAt(0)));
  let encoded = '';
  for (let at = 0; at < bytes.length; at += 3) {
    const bits = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    for (let digit = 0; digit < 4; digit++) {
      encoded += at + digit <= bytes.length ? BASE64[(bits >> (18 - 6 * digit)) & 63] : '=';
    }
  }
  return encoded;
}

function contains(value, part) {
  if (typeof value === 'string') return part !== null && value.includes(toText(part));
  return isArray(value) && find(value, part) >= 0;
}

const comparison = (operator) => (value, other) => value !== null && operators[operator](value, other);

function invoke(owner, name, ...given) {
  if (owner === null) return null;
  return (methodOf(owner, name) ?? lacks(owner, name))(owner, ...given);
}

function act(scope, writes, host, name, ...given) {
  writes[EXECUTION] = scope[EXECUTION];
  return methodsOn(scope, host)[name](...given) ?? null;
}

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files and returns it
const exported = {
  ...operators,
  ...members,
  invoke,
  property,
  fact,
  act,
  // `S(order)` must not change `order`.
  change: (owner, name, ...given) => invoke(copyOf(owner), name, ...given),
  setVariable(scope, writes, name, value) {
    if (scope[EXECUTION]) return act(scope, writes, 'execution', 'setVariable', toText(name), value);
    return members.setVariable(scope, writes, name, value);
  },
  variable: {
    getOrDefault: (value, otherwise) => value ?? otherwise,
    exists: (value) => value !== null,
    isEmpty: operators.empty,
    isNotEmpty: (value) => !operators.empty(value),
    equals: same,
    notEquals: (value, other) => !same(value, other),
    contains: (value, ...parts) => parts.every((part) => contains(value, part)),
    containsAny: (value, ...parts) => parts.some((part) => contains(value, part)),
    base64: (value) => (value === null ? null : base64(toText(value))),
    lowerThan: comparison('lt'),
    lowerThanOrEquals: comparison('le'),
    greaterThan: comparison('gt'),
    greaterThanOrEquals: comparison('ge'),
  },
};
