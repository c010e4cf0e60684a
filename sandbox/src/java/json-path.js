// JSONPath in the dialect that Spin uses, where a name may hold spaces and a path to one value gives no list.
/* global hasOwn, keys, values, isArray, isCollection, fail, same */

const QUOTED = /^\s*(?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")/;

const childrenOf = (value) => (isCollection(value) ? values(value) : []);
const sum = (list) => list.reduce((total, item) => total + item, 0);
const lengthOf = (value) => (isCollection(value) ? keys(value).length : value?.length);

const PATH_FUNCTIONS = {
  length: lengthOf,
  size: lengthOf,
  sum,
  avg: (list) => sum(list) / list.length,
  min: (list) => Math.min(...list),
  max: (list) => Math.max(...list),
};

const areOrdered = (a, b) => typeof a === typeof b && (typeof a === 'number' || typeof a === 'string');
const holds = (list, wanted) => isArray(list) && list.some((item) => same(item, wanted));

const COMPARISONS = {
  '==': (a, b) => same(a, b),
  '!=': (a, b) => !same(a, b),
  '<': (a, b) => areOrdered(a, b) && a < b,
  '<=': (a, b) => areOrdered(a, b) && a <= b,
  '>': (a, b) => areOrdered(a, b) && a > b,
  '>=': (a, b) => areOrdered(a, b) && a >= b,
  '=~': (a, pattern) => typeof a === 'string' && pattern.test(a),
  in: (a, list) => holds(list, a),
  nin: (a, list) => !holds(list, a),
  contains: (a, b) => (typeof a === 'string' ? a.includes(b) : holds(a, b)),
  size: (a, b) => lengthOf(a) === b,
  empty: (a, b) => (lengthOf(a) === 0) === b,
};

function withDescendants(value, found) {
  found.push(value);
  for (const child of childrenOf(value)) withDescendants(child, found);
  return found;
}

const memberOf = (value, name) => (isCollection(value) && !isArray(value) && hasOwn(value, name) ? [value[name]] : []);

// Each method reads one part of the grammar, and gives a function that evaluates it.
class PathParser {
  constructor(text) {
    this.text = text;
    this.rest = text;
  }

  take(pattern) {
    const found = pattern.exec(this.rest);
    if (found) this.rest = this.rest.slice(found[0].length);
    return found;
  }

  require(pattern) {
    return this.take(pattern) ?? fail(`the JSONPath '${this.text}' cannot be read at '${this.rest}'`);
  }

  quoted() {
    const found = this.take(QUOTED);
    return found && (found[1] ?? found[2]).replace(/\\(.)/g, '$1');
  }

  // The function gives undefined if a path to one value leads nowhere.
  path(isInFilter) {
    const steps = [];
    let isDefinite = true;
    let last = null;
    while (!last && /^[.[]/.test(this.rest)) {
      if (this.take(/^\.(?=\.)/)) {
        // A filter looks into a list by itself, and would then find each item twice.
        const skipsLists = /^\.\[\s*\?/.test(this.rest);
        steps.push((value) => withDescendants(value, []).filter((found) => !(skipsLists && isArray(found))));
        isDefinite = false;
      }
      last = this.take(/^\.(length|size|sum|avg|min|max)\(\)/);
      if (last) break;
      const step = this.take(/^\.?\[/) ? this.brackets() : this.name(isInFilter);
      steps.push(step.select);
      isDefinite &&= step.isDefinite;
    }
    return (start, root) => {
      let found = [start];
      for (const select of steps) found = found.flatMap((value) => select(value, root));
      const result = isDefinite ? found[0] : found;
      return last && result !== undefined ? PATH_FUNCTIONS[last[1]](result) : result;
    };
  }

  name(isInFilter) {
    const [, name] = this.require(isInFilter ? /^\.([^.[\]()\s<>=!&|]+)/ : /^\.([^.[(]+)/);
    if (name === '*') return { select: childrenOf, isDefinite: false };
    return { select: (value) => memberOf(value, name), isDefinite: true };
  }

  brackets() {
    const step = this.selector();
    this.require(/^\s*\]/);
    return step;
  }

  selector() {
    if (this.take(/^\s*\*/)) return { select: childrenOf, isDefinite: false };
    if (this.take(/^\s*\?/)) {
      const test = this.either();
      const select = (value, root) => (isArray(value) ? value : [value]).filter((item) => test(item, root));
      return { select, isDefinite: false };
    }
    const slice = this.take(/^\s*(-?\d*)\s*:\s*(-?\d*)/);
    if (slice) {
      const select = (value) => (isArray(value) ? value.slice(+slice[1], slice[2] ? +slice[2] : undefined) : []);
      return { select, isDefinite: false };
    }
    const picked = [];
    do picked.push(this.quoted() ?? +this.require(/^\s*-?\d+/)[0]);
    while (this.take(/^\s*,/));
    if (typeof picked[0] === 'number') {
      const itemsOf = (list) => picked.map((index) => list.at(index)).filter((item) => item !== undefined);
      return { select: (value) => (isArray(value) ? itemsOf(value) : []), isDefinite: picked.length === 1 };
    }
    if (picked.length === 1) return { select: (value) => memberOf(value, picked[0]), isDefinite: true };
    const entriesOf = (value) => picked.flatMap((name) => memberOf(value, name).map((member) => [name, member]));
    return { select: (value) => [Object.fromEntries(entriesOf(value))], isDefinite: true };
  }

  either() {
    const tests = [this.both()];
    while (this.take(/^\s*\|\|/)) tests.push(this.both());
    return (item, root) => tests.some((test) => test(item, root));
  }

  both() {
    const tests = [this.test()];
    while (this.take(/^\s*&&/)) tests.push(this.test());
    return (item, root) => tests.every((test) => test(item, root));
  }

  test() {
    if (this.take(/^\s*!/)) {
      const test = this.test();
      return (item, root) => !test(item, root);
    }
    if (this.take(/^\s*\(/)) {
      const test = this.either();
      this.require(/^\s*\)/);
      return test;
    }
    const left = this.operand();
    const operator = this.take(/^\s*(==|!=|<=|>=|=~|<|>|in|nin|contains|size|empty)/);
    if (!operator) return (item, root) => left(item, root) !== undefined;
    const right = this.operand();
    return (item, root) => COMPARISONS[operator[1]](left(item, root), right(item, root));
  }

  operand() {
    const start = this.take(/^\s*([@$])/);
    if (start) {
      const path = this.path(true);
      return (item, root) => path(start[1] === '@' ? item : root, root);
    }
    const value = this.literal();
    return () => value;
  }

  literal() {
    const pattern = this.take(/^\s*\/((?:[^/\\]|\\.)*)\/([ims]*)/);
    if (pattern) return new RegExp(`^(?:${pattern[1]})$`, pattern[2]);
    if (!this.take(/^\s*\[/)) return this.quoted() ?? JSON.parse(this.require(/^\s*(true|false|null|-?[\d.]+)/)[0]);
    const items = [];
    while (!this.take(/^\s*\]/)) {
      items.push(this.literal());
      this.take(/^\s*,/);
    }
    return items;
  }
}

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
function jsonPath(root, text) {
  const parser = new PathParser(/^[$@]/.test(text) ? text : `$.${text}`);
  parser.require(/^[$@]/);
  const path = parser.path(false);
  parser.require(/^\s*$/);
  const found = path(root, root);
  return found === undefined ? fail(`the JSONPath '${text}' finds nothing`) : found;
}
