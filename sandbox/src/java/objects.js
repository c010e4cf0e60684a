// The result of a decision, which is a list of rows, and the one way to any getter or method of the library.
/* global hasOwn, values, isArray, kindOf, fail, own, itself, lacks, methods, members */
/* global TYPE_TESTS, DATE_PROPERTIES, dateOf */

function only(items, what) {
  return items.length > 1 ? fail(`the result has ${items.length} ${what}, and not a single one`) : (items[0] ?? null);
}

const singleEntry = (row) => only(values(row ?? {}), 'outputs');
const firstEntry = (row) => values(row)[0] ?? null;
const entry = (row, name) => own(row, name, null);

const RESULT_PROPERTIES = {
  list: {
    singleResult: (rows) => only(rows, 'rows'),
    firstResult: (rows) => rows[0] ?? null,
    resultList: itself,
    singleEntry: (rows) => singleEntry(only(rows, 'rows')),
    singleEntryTyped: (rows) => singleEntry(only(rows, 'rows')),
  },
  map: { singleEntry, singleEntryTyped: singleEntry, firstEntry, firstEntryTyped: firstEntry, entryMap: itself },
};

methods.list.collectEntries = (rows, name) => rows.filter((row) => hasOwn(row, name)).map((row) => row[name]);
Object.assign(methods.map, { getEntry: entry, getEntryTyped: entry });

// A member of the value's own comes before what the library would compute.
// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
function property(owner, name, getter = '') {
  const kind = kindOf(owner);
  if (kind === 'map' && hasOwn(owner, name)) return owner[name];
  if (hasOwn(TYPE_TESTS, getter)) return TYPE_TESTS[getter](owner);
  if (kind === 'string' && hasOwn(DATE_PROPERTIES, name)) return DATE_PROPERTIES[name](dateOf(owner));
  if (hasOwn(RESULT_PROPERTIES[kind] ?? {}, name)) return RESULT_PROPERTIES[kind][name](owner);
  return isArray(owner) ? lacks(owner, getter || name) : members.member(owner, name);
}

// It gives undefined if the value has no such method.
// eslint-disable-next-line no-unused-vars -- mod.rs joins the files
function methodOf(owner, name) {
  const table = methods[kindOf(owner)] ?? {};
  if (hasOwn(table, name)) return table[name];
  return hasOwn(methods.any, name) ? methods.any[name] : undefined;
}
