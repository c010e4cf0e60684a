// Spin's methods on JSON values, beside those that methods.js has.
/* global keys, isArray, kindOf, describe, fail, same, toInteger, within, find, itself, methods, jsonPath */

const copyOf = (value) => JSON.parse(JSON.stringify(value ?? null));

// Unlike an assignment, it takes any name, even `__proto__`.
function define(object, name, value) {
  Object.defineProperty(object, name, { value, writable: true, enumerable: true, configurable: true });
}

const placeOf = (index, item) => (index >= 0 ? index : fail(`the list does not hold ${describe(item)}`));

// A negative index counts from the end.
const position = (list, index, last) => within(toInteger(index) < 0 ? list.length + toInteger(index) : index, last);

function splice(list, index, removed, ...added) {
  list.splice(index, removed, ...copyOf(added));
  return list;
}

Object.assign(methods.any, {
  jsonPath,
  element: itself,
  mapTo: copyOf,
  elementList: (value) => (isArray(value) ? value : fail(`${describe(value)} is not a list`)),
});

const readProperty = methods.map.prop;

Object.assign(methods.map, {
  fieldNames: keys,
  prop(map, name, ...value) {
    if (value[0] === undefined) return readProperty(map, name);
    define(map, name, copyOf(value[0]));
    return map;
  },
  deleteProp(map, names) {
    for (const name of isArray(names) ? names : [names]) {
      readProperty(map, name);
      delete map[name];
    }
    return map;
  },
});

Object.assign(methods.list, {
  append: (list, item) => splice(list, list.length, 0, item),
  insertAt: (list, index, item) => splice(list, position(list, index, list.length), 0, item),
  insertBefore: (list, next, item) => splice(list, placeOf(find(list, next), next), 0, item),
  insertAfter: (list, previous, item) => splice(list, placeOf(find(list, previous), previous) + 1, 0, item),
  remove: (list, item) => splice(list, placeOf(find(list, item), item), 1),
  removeAt: (list, index) => splice(list, position(list, index, list.length - 1), 1),
  removeLast(list, wanted) {
    const index = list.findLastIndex((item) => same(item, wanted));
    return splice(list, placeOf(index, wanted), 1);
  },
});

// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
const TYPE_TESTS = {
  isObject: (value) => kindOf(value) === 'map',
  isArray,
  isString: (value) => typeof value === 'string',
  isNumber: (value) => typeof value === 'number',
  isBoolean: (value) => typeof value === 'boolean',
  isValue: (value) => value === null || typeof value !== 'object',
};
