// What every store must do. It runs on workerd and in a page too, so it imports nothing.
// Each check gets `open`, which makes a new store on one empty database, `createEngine`, and on SQLite `sql`.

function same(found, expected, what) {
  const [one, other] = [found, expected].map((value) => JSON.stringify(value));
  if (one !== other) throw new Error(`${what}: found ${one?.slice(0, 200)}`);
}

async function refusal(action) {
  try {
    await action();
  } catch (error) {
    return error;
  }
  throw new Error('nothing was refused');
}

const sorted = (records) => [...records].sort(([one], [other]) => (one < other ? -1 : 1));
const contentOf = async (store) => sorted(await store.load());
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Loads a store and writes to it, as an engine would. An object stands for its entries. */
async function write(store, ...writes) {
  await store.load();
  for (const changes of writes) await store.write(Array.isArray(changes) ? changes : Object.entries(changes));
  await store.close?.();
}

const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <process id="größe"><userTask id="approve"/></process>
</definitions>`;

async function engineOn(store, createEngine) {
  const errors = [];
  const engine = await createEngine({ store, onError: ({ code }) => errors.push(code) });
  const add = async (id, variables) => {
    await engine.deploy(MODEL);
    engine.start('größe', variables, { id });
    await engine.flush();
  };
  return { engine, errors, add, ids: () => engine.instances().map(({ id }) => id) };
}

async function idsIn(store, createEngine) {
  const { engine, ids } = await engineOn(store, createEngine);
  const found = ids();
  await engine.close();
  return found;
}

const ODD = [
  "'; --",
  '"',
  '\\',
  '{a,"b"}',
  'NULL',
  '',
  ' ',
  'a\0b',
  'a\0c',
  '\u00010',
  '\u00011',
  '\uFEFF😀\r\n',
  '007',
];

export const everyStore = {
  async 'sets, replaces and deletes records, each table apart'({ open }) {
    same(await contentOf(open()), [], 'a new store');
    await write(open(), { a: '1', b: '2', c: '3' });
    await write(open({ table: 'other' }), { a: 'apart' });
    await write(open(), { a: '007', b: null, missing: null }, { c: null }, { c: '' });
    same(await contentOf(open()), Object.entries({ a: '007', c: '' }), 'the records');
  },

  async 'keeps any text as it is, as a key and as a value'({ open }) {
    // It does not compress, so it is too long for an index of PostgreSQL's.
    const long = Array.from({ length: 3000 }, (_, at) => String.fromCharCode(0x4e00 + ((at * 7919) % 20_011))).join('');
    const records = [...ODD, long].map((text) => [text, text]);
    await write(open(), records);
    same(await contentOf(open()), sorted(records), 'the records');
    await write(
      open(),
      records.slice(1).map(([key]) => [key, null]),
    );
    same(await contentOf(open()), records.slice(0, 1), 'what is left');
  },

  async 'keeps a record of 17 MB, and 12,000 records from one write'({ open }) {
    const records = Array.from({ length: 12_000 }, (_, number) => [`key:${number}`, String(number)]);
    records.splice(6000, 0, ['large', `"\\é${'x'.repeat(96)}`.repeat(170_000)]);
    await write(open(), records);
    same(await contentOf(open()), sorted(records), 'the records');
  },

  async 'changes nothing if a write fails halfway'({ open }) {
    await write(open(), { a: '1', b: '2' });
    await refusal(() =>
      write(open(), [
        ['a', null],
        ['b', 'x'.repeat(5_000_000)],
        [Symbol('no text'), '3'],
      ]),
    );
    same(await contentOf(open()), Object.entries({ a: '1', b: '2' }), 'the records');
  },

  async 'lets one engine go on where the last one stopped'({ open, createEngine }) {
    const store = open();
    const first = await engineOn(store, createEngine);
    await first.add("it\0's", { texts: ODD });
    await first.engine.close();
    const { engine } = await engineOn(store, createEngine);
    const { finished } = engine.instance("it\0's");
    engine.complete(engine.waiting()[0].id);
    same(await finished, { status: 'completed', variables: { texts: ODD } }, 'the outcome');
    await engine.close();
    same(await idsIn(open(), createEngine), [], 'the instances');
  },
};

async function refusesWhoIsBehind([one, other], { open, createEngine }) {
  const behind = await engineOn(one, createEngine);
  await behind.add('first');
  const ahead = await engineOn(other, createEngine);
  await ahead.add('second');
  same((await refusal(() => behind.add('lost'))).code, 'STORE_FAILED', 'the refusal');
  same(behind.errors, ['STORE_FAILED'], 'what onError got');
  await ahead.add('third');
  await ahead.engine.close();
  same(await idsIn(open(), createEngine), ['first', 'second', 'third'], 'the instances');
}

/** For the stores that two engines can reach, which is all but a Durable Object's. */
export const sharedStore = {
  'refuses the write of an engine that is behind': (host) => refusesWhoIsBehind([host.open(), host.open()], host),

  'tells two engines apart that were given the same object': (host) => {
    const store = host.open();
    return refusesWhoIsBehind([store, store], host);
  },

  async 'gives its lock to one engine at a time, each with all that the last one wrote'({ open, createEngine }) {
    let holders = 0;
    const turns = [0, 1, 2].map(async () => {
      // A lock that had to run out, instead of being given back, would hang this.
      const { engine, add, ids } = await engineOn(open({ lock: true, lease: 'PT1H' }), createEngine);
      same(++holders, 1, 'the holders');
      await sleep(150);
      await add(`turn-${ids().length}`);
      holders--;
      await engine.drain();
    });
    await Promise.all(turns);
    same(await idsIn(open(), createEngine), ['turn-0', 'turn-1', 'turn-2'], 'the instances');
  },

  async 'ends the wait for its lock at a signal, and leaves the holder alone'({ open, createEngine }) {
    const holder = await engineOn(open({ lock: true, lease: 'PT1H' }), createEngine);
    const error = await refusal(() => createEngine({ store: open({ lock: true, signal: AbortSignal.timeout(50) }) }));
    same([error.code, error.cause.name], ['STORE_FAILED', 'TimeoutError'], 'the refusal');
    await holder.add('kept');
    await holder.engine.close();
  },

  async 'gives its lock back if the engine cannot open'({ open, createEngine }) {
    await write(open(), { stranger: 'no record of an engine' });
    for (let attempt = 0; attempt < 2; attempt++) {
      const error = await refusal(() => createEngine({ store: open({ lock: true, lease: 'PT1H' }) }));
      same(error.code, 'INVALID_SNAPSHOT', 'the refusal');
    }
  },
};

/** For SQLite files and PostgreSQL. `owner` runs SQL, with OWNER standing for the table of that name. */
export const leasedStore = {
  async 'lets a second engine take a backup, and the first go on'({ open, createEngine, owner }) {
    for (const lock of [false, true]) {
      const first = await engineOn(open({ lock, lease: 'PT1H' }), createEngine);
      await first.add(`before ${lock}`);
      const row = await owner('SELECT * FROM OWNER');
      const reader = await createEngine({ store: open() });
      const snapshot = reader.snapshot();
      await reader.close();
      same(await owner('SELECT * FROM OWNER'), row, "the owner's row");
      const copy = await engineOn(undefined, createEngine);
      await copy.engine.restore(snapshot);
      same(copy.ids(), first.ids(), 'the backup');
      await first.add(`after ${lock}`);
      await Promise.all([first.engine.close(), copy.engine.close()]);
    }
  },

  async 'refuses an engine without the lock while another holds it'({ open, createEngine }) {
    const holder = await engineOn(open({ lock: true, lease: 'PT1H' }), createEngine);
    const intruder = await engineOn(open(), createEngine);
    same((await refusal(() => intruder.add('lost'))).code, 'STORE_FAILED', 'the refusal');
    await holder.add('kept');
    await holder.engine.close();
    same(await idsIn(open(), createEngine), ['kept'], 'the instances');
  },

  async 'renews the lease of an idle holder'({ open, createEngine, owner }) {
    const { engine } = await engineOn(open({ lock: true, lease: 100 }), createEngine);
    const expiries = new Set();
    while (expiries.size < 4) {
      expiries.add(JSON.stringify(await owner('SELECT expires FROM OWNER')));
      await sleep(20);
    }
    await engine.close();
  },

  async 'passes on a lock whose lease has run out, and refuses its old holder at once'({ open, createEngine, owner }) {
    const old = await engineOn(open({ lock: true, lease: 'PT1H' }), createEngine);
    await old.add('first');
    await owner('UPDATE OWNER SET expires = PAST');
    const next = await engineOn(open({ lock: true, lease: 'PT1H' }), createEngine);
    same((await refusal(() => old.add('lost'))).code, 'STORE_FAILED', 'the refusal');
    // The old holder has closed its store by now, which must not free the lock of the next.
    await old.engine.close().catch(() => {});
    await next.add('second');
    same(next.ids(), ['first', 'second'], 'the instances');
    await next.engine.close();
  },

  async 'stops an idle engine that has lost its lock'({ open, createEngine, owner }) {
    const { engine, errors } = await engineOn(open({ lock: true, lease: 100 }), createEngine);
    await owner("UPDATE OWNER SET holder = 'another'");
    while (errors.length === 0) await sleep(20);
    same([errors, (await refusal(() => engine.instances())).code], [['STORE_FAILED'], 'STORE_FAILED'], 'the errors');
  },

  async 'stops an engine under which an older backup was restored'({ open, createEngine, owner }) {
    const { add } = await engineOn(open(), createEngine);
    await add('first');
    const [{ stamp }] = await owner('SELECT stamp FROM OWNER');
    await add('second');
    await owner(`UPDATE OWNER SET stamp = '${stamp}'`);
    same((await refusal(() => add('third'))).code, 'STORE_FAILED', 'the refusal');
  },

  async 'refuses a lease that is too short or no duration'({ open, createEngine }) {
    for (const lease of [0, 99, 'PT0.01S', 'soon', 'P2D', -1, Infinity]) {
      const { code, message } = await refusal(() => createEngine({ store: open({ lock: true, lease }) }));
      same([code, message.includes('options.lease')], ['INVALID_ARGUMENT', true], `the lease ${lease}`);
    }
  },
};

/** For all three kinds of SQLite. */
export const sqliteOnly = {
  async 'makes no table for a read'({ open, createEngine, sql }) {
    await idsIn(open(), createEngine);
    same(sql("SELECT name FROM sqlite_master WHERE name LIKE 'bpmn%'"), [], 'the tables');
  },

  async 'splits a large value into rows within 2 MB, and leaves none when it shrinks'({ open, sql }) {
    const bytes = 'length(CAST(key AS BLOB)) + length(CAST(value AS BLOB))';
    for (const text of ['€'.repeat(2_600_000), `a${'😀'.repeat(600_000)}`, 'a'.repeat(500_000), 'short']) {
      await write(open(), { large: text });
      same([...open().load()], [['large', text]], 'the value');
      const [{ most }] = sql(`SELECT max(${bytes}) AS most FROM bpmn_records`);
      if (most > 2_000_000) throw new Error(`a row has ${most} bytes`);
    }
  },

  async 'commits its records and those of onWrite together or not at all'({ open, sql }) {
    sql('CREATE TABLE mine (n INTEGER CHECK (n < 2))');
    let count = 0;
    const store = open({ onWrite: () => sql(`INSERT INTO mine VALUES (${++count})`) });
    await store.write(Object.entries({ a: '1', b: '1' }));
    const { message } = await refusal(() => store.write(Object.entries({ a: '2', b: null, c: '2' })));
    same(message.includes('CHECK'), true, 'the error');
    same(
      [await contentOf(open()), sql('SELECT n FROM mine')],
      [Object.entries({ a: '1', b: '1' }), [{ n: 1 }]],
      'the content',
    );
    count = 0;
    await store.write([['a', null]]);
    same([...store.load()], [['b', '1']], 'the records after the next write');
  },
};

export const objectStorage = {
  ...everyStore,
  ...sqliteOnly,

  async 'needs no lock, and keeps no table but that of the records'({ open, createEngine, sql }) {
    const { engine, add } = await engineOn(open({ lock: true }), createEngine);
    await add('first');
    await engine.close();
    same(sql("SELECT name FROM sqlite_master WHERE name LIKE 'bpmn%'"), [{ name: 'bpmn_records' }], 'the tables');
  },
};
