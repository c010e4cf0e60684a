// Members, and the methods of Java and Spin on JSON values. java/names.rs lists the methods that reach this file.
/* global hasOwn, keys, isArray, kindOf, describe, fail, toNumber, toText, print, same, count */

const { values } = Object;
const MAX_TEXT = 1 << 24;

const toInteger = (value) => Math.trunc(toNumber(value));
const lacks = (value, method) => fail(`${describe(value)} has no method ${method}()`);
const own = (map, key, otherwise) => (hasOwn(map, print(key)) ? map[print(key)] : otherwise);
const find = (list, wanted) => list.findIndex((item) => same(item, wanted));
const itself = (value) => value;

function within(index, last) {
  const at = toInteger(index);
  return at >= 0 && at <= last ? at : fail(`the index ${at} is out of range`);
}

function compareText(a, b) {
  for (let at = 0; at < a.length && at < b.length; at++) {
    if (a[at] !== b[at]) return a.charCodeAt(at) - b.charCodeAt(at);
  }
  return a.length - b.length;
}

function matches(text, pattern) {
  const [, flags = '', body] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(toText(pattern));
  // Compiled alone first, so that its brackets cannot pair with those around it.
  const alone = new RegExp(body, /\\p\{/i.test(body) ? `${flags}u` : flags);
  return new RegExp(`(?:${body})(?![^])`, `${alone.flags}y`).test(text);
}

function replace(text, target, replacement) {
  const parts = target === '' ? ['', ...text, ''] : text.split(target);
  return parts.length * replacement.length > MAX_TEXT ? fail('the text grows too long') : parts.join(replacement);
}

const methods = {
  any: { equals: same, toString: print, isNull: () => false },
  null: { isNull: () => true },
  boolean: { booleanValue: itself, boolValue: itself, value: itself },
  number: {
    intValue: Math.trunc,
    longValue: Math.trunc,
    doubleValue: itself,
    floatValue: itself,
    numberValue: itself,
    value: itself,
    compareTo: (number, other) => Math.sign(number - toNumber(other)),
  },
  string: {
    length: (text) => text.length,
    isEmpty: (text) => text === '',
    isBlank: (text) => text.trim() === '',
    toLowerCase: (text) => text.toLowerCase(),
    toUpperCase: (text) => text.toUpperCase(),
    trim: (text) => text.trim(),
    equalsIgnoreCase: (text, other) => text.toLowerCase() === toText(other).toLowerCase(),
    compareTo: (text, other) => compareText(text, toText(other)),
    contains: (text, part) => text.includes(toText(part)),
    startsWith: (text, part) => text.startsWith(toText(part)),
    endsWith: (text, part) => text.endsWith(toText(part)),
    indexOf: (text, part, from = 0) => text.indexOf(toText(part), toInteger(from)),
    lastIndexOf: (text, part) => text.lastIndexOf(toText(part)),
    charAt: (text, index) => text[within(index, text.length - 1)],
    substring: (text, from, to = text.length) => text.slice(within(from, within(to, text.length)), toInteger(to)),
    concat: (text, other) => text + toText(other),
    replace: (text, target, replacement) => replace(text, toText(target), toText(replacement)),
    matches,
    stringValue: itself,
    value: itself,
  },
  list: {
    get: (list, index) => list[within(index, list.length - 1)],
    contains: (list, item) => find(list, item) >= 0,
    containsAll: (list, items) =>
      isArray(items) ? items.every((item) => find(list, item) >= 0) : fail(`${describe(items)} is not a list`),
    indexOf: find,
    lastIndexOf: (list, wanted) => list.findLastIndex((item) => same(item, wanted)),
    elements: itself,
  },
  map: {
    get: (map, key) => own(map, key, null),
    getOrDefault: own,
    containsKey: (map, key) => hasOwn(map, print(key)),
    containsValue: (map, value) => find(values(map), value) >= 0,
    keySet: keys,
    values,
    hasProp: (map, key) => hasOwn(map, print(key)),
    prop: (map, key) => (hasOwn(map, print(key)) ? map[print(key)] : fail(`there is no property '${print(key)}'`)),
  },
};

const isCollection = (value) => value !== null && typeof value === 'object';

// An excerpt stands in for a list or a map, and says which in this member. Reading a part that it lacks asks for that.
const EXCERPT = '\0excerpt';

// Only `get` and `prop` are called on an excerpt.
function pick(excerpt, name, key) {
  if (excerpt[EXCERPT] === 'list') return name === 'get' ? methods.list.get(excerpt, key) : lacks([], name);
  const part = excerpt[print(key)];
  return part === undefined ? methods.map[name]({}, key) : part;
}

function call(owner, name, first, second) {
  if (isCollection(owner) && owner[EXCERPT]) return pick(owner, name, first);
  const table = methods[kindOf(owner)];
  if (hasOwn(table, name)) return table[name](owner, first, second);
  if (owner === null) return null;
  return hasOwn(methods.any, name) ? methods.any[name](owner, first) : lacks(owner, name);
}

// As Java's toString, where each map is a node of Spin.
function printNodes(value) {
  if (isArray(value)) return `[${value.map(printNodes).join(', ')}]`;
  return isCollection(value) ? JSON.stringify(value) : print(value);
}

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files and returns it
const members = {
  call,
  member(owner, key) {
    if (owner === null || key === null) return null;
    if (typeof owner !== 'object') return fail(`${describe(owner)} has no property '${print(key)}'`);
    if (isArray(owner) || owner[EXCERPT] === 'list')
      return key === 'length' ? owner.length : (owner[toInteger(key)] ?? null);
    return typeof key !== 'object' && (hasOwn(owner, key) || owner[EXCERPT]) ? (owner[key] ?? null) : null;
  },
  size: (owner) => (isCollection(owner) ? count(owner) : call(owner, 'size')),
  isEmpty: (owner) => (isCollection(owner) ? count(owner) === 0 : call(owner, 'isEmpty')),
  now: () => new Date().toISOString(),
  json: (value) => (typeof value === 'string' ? JSON.parse(value) : value),
  stringify: (node) => JSON.stringify(node),
  toJsonString: (value) => (value === null ? null : printNodes(value)),
  toJsonText: (value) => (value === null ? '' : printNodes(value)),
  setVariable(scope, writes, name, value) {
    scope[toText(name)] = writes[toText(name)] = value;
    return null;
  },
  // The words of JavaScript's own failure, which the sandbox reports as an unset variable.
  unset: (name) => fail(`ReferenceError: ${name} is not defined`),
  unsetBean: (name, getter) =>
    fail(`cannot call ${name}.${getter}(): '${name}' is not a variable that is set, and may be a bean`),
  unknownCall: (name) => fail(`cannot call ${name}: the engine has no such bean, method or function`),
};
