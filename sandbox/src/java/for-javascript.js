// Gives the library to JavaScript, where a JSON node and a date must be objects that know what they are.
/* global hasOwn, keys, entries, isCollection, kindOf, fail, find, within, own, lacks, members */
/* global copyOf, define, dateMethods, isoText, timeOf, property, methodOf, EXECUTION, FACTS, fact, methodsOn */

const GIVES_NODE = /^(prop|jsonPath|element|deleteProp|append|insert(At|Before|After)|remove(Last|At)?)$/;

class Wrapper {
  #value;

  constructor(value) {
    this.#value = value;
  }

  toJSON() {
    return this.#value;
  }
}

const unwrap = (value) => (value instanceof Wrapper || value instanceof Date ? value.toJSON() : value);

// A script's calls of Java's methods are rewritten, unless JavaScript has a method of that name. So only those are here.
class JsonNode extends Wrapper {
  toString() {
    return JSON.stringify(this);
  }

  indexOf(item) {
    return invoke(this, 'indexOf', [item]);
  }

  lastIndexOf(item) {
    return invoke(this, 'lastIndexOf', [item]);
  }
}

class DateTime extends Wrapper {
  toString(pattern) {
    return invoke(this, 'toString', [pattern]);
  }

  getTime() {
    return timeOf(this.toJSON());
  }
}

// The methods by which Java's own lists and maps differ from Spin's nodes.
const COLLECTIONS = {
  list: {
    add(list, ...given) {
      list.splice(given.length > 1 ? within(given[0], list.length) : list.length, 0, given.at(-1));
      return true;
    },
    addAll(list, items) {
      list.push(...items);
      return items.length > 0;
    },
    set: (list, index, item) => list.splice(within(index, list.length - 1), 1, item)[0],
    remove(list, item) {
      if (typeof item === 'number') return list.splice(within(item, list.length - 1), 1)[0];
      const index = find(list, item);
      if (index >= 0) list.splice(index, 1);
      return index >= 0;
    },
    clear: (list) => void list.splice(0),
    iterator(list) {
      let next = 0;
      return { hasNext: () => next < list.length, next: () => list[within(next++, list.length - 1)] };
    },
  },
  map: {
    put(map, name, value) {
      const old = own(map, name, null);
      define(map, name, value);
      return old;
    },
    putAll: (map, other) => entries(other).forEach(([name, value]) => define(map, name, value)),
    remove(map, name) {
      const old = own(map, name, null);
      delete map[name];
      return old;
    },
    clear: (map) => keys(map).forEach((name) => delete map[name]),
  },
};

function propertyOf(getter) {
  const name = /^(?:get|is)(\p{Lu}.*)/u.exec(getter)?.[1];
  return name && (/^.\p{Lu}/u.test(name) ? name : name[0].toLowerCase() + name.slice(1));
}

function invoke(owner, name, given) {
  const value = unwrap(owner);
  const ofCollections = (value === owner && COLLECTIONS[kindOf(value)]) || {};
  if (hasOwn(ofCollections, name)) return ofCollections[name](value, ...given);
  if (name === 'size' || name === 'isEmpty') return members[name](value);
  const method = methodOf(value, name);
  if (!method) return property(value, propertyOf(name) ?? lacks(value, name), name);
  const result = method(value, ...given.map(unwrap));
  if (name === 'toDate') return new Date(result);
  if (hasOwn(dateMethods, name)) return new DateTime(result);
  if (name === 'elements' || name === 'elementList') return result.map((item) => new JsonNode(unwrap(item)));
  return GIVES_NODE.test(name) ? new JsonNode(unwrap(result)) : result;
}

const describeObject = Object.prototype.toString;
const { parse } = JSON;

// `order.size()` is rewritten to `order.$java('size')()`.
Object.defineProperty(Object.prototype, '$java', {
  value(name) {
    const method = this[name];
    // A node that was stored in a variable has become a plain object.
    if (method === describeObject) return () => JSON.stringify(this);
    return typeof method === 'function' ? method.bind(this) : (...given) => invoke(this, name, given);
  },
});

JSON.parse = (text, reviver) => parse(isCollection(text) ? JSON.stringify(text) : text, reviver);

const basic = global.execution;
const ASSIGNS = /Assignee|Candidate/;

function hostObject(host) {
  const unknown = (plain, name) =>
    typeof name !== 'string' || name === 'toJSON' || name in plain
      ? plain[name]
      : fail(`${host}.${name} is not known here`);
  const object = { __proto__: new Proxy({}, { get: unknown }) };
  const addProperty = (name, get, set) => {
    Object.defineProperty(object, name, { get, set });
    define(object, `get${name[0].toUpperCase()}${name.slice(1)}`, get);
  };
  for (const name of keys(methodsOn({}, host))) {
    if (host === 'task' || !ASSIGNS.test(name)) {
      // A script that only gets and sets variables is sent no record.
      const target = () => (hasOwn(global, EXECUTION) ? methodsOn(global, host) : basic);
      define(object, name, (first, second) => target()[name](unwrap(first), second));
    }
  }
  for (const name of ['variables', 'variablesLocal', 'variableNames', 'variableNamesLocal']) {
    addProperty(name, object[`getV${name.slice(1)}`]);
  }
  for (const name of keys(FACTS[host])) {
    const refuse = () => fail(`${host}.${name} cannot be set`);
    addProperty(name, () => fact(global[EXECUTION], host, name), name === 'assignee' ? object.setAssignee : refuse);
  }
  if (host === 'task') addProperty('execution', () => exported.execution);
  return object;
}

const exported = {
  execution: hostObject('execution'),
  task: hostObject('task'),
  S: (value) => new JsonNode(typeof value === 'string' ? parse(value) : copyOf(value)),
  dateTime: () => new DateTime(isoText(Date.now())),
  now: () => new Date(),
  print() {},
  println() {},
  // They let `var` begin with a variable's value, and end as one.
  recall: (name) => (hasOwn(global, name) ? global[name] : undefined),
  keep: (name, value) => value === undefined || define(global, name, value),
  // Whatever can be reached from here is frozen with the built-ins.
  classes: [JsonNode, DateTime],
};

global.$jvm = exported;
