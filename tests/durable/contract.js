// What the SQLite store must do on each kind of database. It runs on workerd too, so it imports nothing.

function same(found, expected, what) {
  const [one, other] = [found, expected].map((value) => JSON.stringify(value));
  if (one !== other) throw new Error(`${what}: found ${one.slice(0, 200)}`);
}

function refusal(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
  return 'nothing was thrown';
}

/** Each takes a function that makes a store on one database, and one that runs SQL there. */
export const contract = {
  'sets, replaces and deletes records, each table apart'(open) {
    open().write([
      ['a', '1'],
      ['b', '2'],
      ["'; --", ''],
    ]);
    open({ table: 'other' }).write([['a', 'apart']]);
    open().write([
      ['a', '007'],
      ['b', null],
      ['missing', null],
    ]);
    same(
      [...open().load()],
      [
        ["'; --", ''],
        ['a', '007'],
      ],
      'the records',
    );
  },

  'splits a large value into rows within 2 MB, and leaves none when it shrinks'(open, sql) {
    const bytes = 'length(CAST(key AS BLOB)) + length(CAST(value AS BLOB))';
    for (const text of ['€'.repeat(2_600_000), `a${'😀'.repeat(600_000)}`, 'a'.repeat(500_000), 'short']) {
      open().write([['large', text]]);
      same([...open().load()], [['large', text]], 'the value');
      const [{ most }] = sql(`SELECT max(${bytes}) AS most FROM bpmn_records`);
      if (most > 2_000_000) throw new Error(`a row has ${most} bytes`);
    }
  },

  'commits its records and those of onWrite together or not at all'(open, sql) {
    sql('CREATE TABLE mine (n INTEGER CHECK (n < 2))');
    let count = 0;
    const store = open({ onWrite: () => sql(`INSERT INTO mine VALUES (${++count})`) });
    store.write([
      ['a', '1'],
      ['b', '1'],
    ]);
    same(
      refusal(() =>
        store.write([
          ['a', '2'],
          ['b', null],
          ['c', '2'],
        ]),
      ).includes('CHECK'),
      true,
      'the error',
    );
    same(
      [[...store.load()], sql('SELECT n FROM mine')],
      [
        [
          ['a', '1'],
          ['b', '1'],
        ],
        [{ n: 1 }],
      ],
      'the content',
    );
    count = 0;
    store.write([['a', null]]);
    same([...store.load()], [['b', '1']], 'the records after the next write');
  },
};
