// What a history must do, wherever it is kept. It runs on workerd too, so it imports nothing.
// Each check gets `createEngine` and `open`, which makes a new store on one empty database, or gives nothing for memory.

const sortedKeys = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function same(found, expected, what) {
  const [one, other] = [found, expected].map((value) => JSON.stringify(value, sortedKeys));
  if (one !== other) throw new Error(`${what}: found ${one?.slice(0, 400)}, expected ${other?.slice(0, 400)}`);
}

const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
  <process id="order"><userTask id="approve" name="Approve"/></process>
  <process id="quick"><task id="pass"/></process>
</definitions>`;
const HOUR = 3_600_000;

async function setUp({ open, createEngine }, history = true) {
  const errors = [];
  const engine = await createEngine({
    store: open(),
    history,
    clock: 'manual',
    onError: (error) => errors.push(error),
  });
  const heard = [];
  engine.subscribe((event) => heard.push(JSON.parse(JSON.stringify(event))));
  await engine.deploy(MODEL);
  return {
    engine,
    heardOf: (id) => heard.filter(({ instanceId }) => instanceId === id),
    approve: (id, variables, actor) => engine.complete(engine.waiting({ instanceId: id })[0].id, variables, actor),
    /** Follows `next` to the end, and calls `between` after each page. */
    async found(filter, between) {
      const ids = [];
      let after;
      do {
        const page = await engine.find({ ...filter, after });
        ids.push(...page.items.map(({ id }) => id));
        between?.();
        after = page.next;
      } while (after);
      return ids.join(' ');
    },
    async close() {
      await engine.close();
      same(errors.map(String), [], 'errors');
    },
  };
}

export const everyHistory = {
  async 'holds what listeners heard, while an instance lives and after its end'(tools) {
    const { engine, heardOf, approve, close } = await setUp(tools);
    engine.start('order', { total: 5 }, { id: 'a', key: 7, by: 'shop' });
    same((await engine.inspect('a')).events, heardOf('a'), 'live');
    await engine.advance(1000);
    approve('a', { ok: true }, { by: 'ann', reason: 'cheap' });
    await engine.deploy(MODEL.replace('Approve', 'Check'));
    engine.undeploy('order', 1);
    const summary = {
      id: 'a',
      processId: 'order',
      version: 1,
      key: '7',
      status: 'completed',
      startedAt: 0,
      endedAt: 1000,
      incidents: 0,
    };
    const rest = { variables: { total: 5, ok: true }, waits: [], document: MODEL, events: heardOf('a') };
    same(await engine.inspect('a'), { ...summary, ...rest }, 'ended');
    same(await engine.find(), { items: [summary] }, 'the list');
    same(await engine.inspect('b'), undefined, 'an unknown id');
    await close();
  },

  async 'keeps large values, odd names and long ids'(tools) {
    const { engine, heardOf, approve, found, close } = await setUp(tools);
    const noise = Array.from({ length: 2000 }, (_, at) => ((at * 2654435761) % 2 ** 32).toString(36)).join('');
    const many = Object.fromEntries(Array.from({ length: 1500 }, (_, at) => [`v${at}`, 'ü'.repeat(400)]));
    const variables = {
      ...JSON.parse('{"__proto__": "' + 'x'.repeat(3000) + '"}'),
      ...many,
      text: '😀\0'.repeat(300_000),
    };
    for (const id of [`'; --\0"\\{a,b}\u0001`, `${noise}1`, `${noise}2`]) {
      engine.start('order', id.length < 99 ? variables : {}, { id, key: id, by: id.slice(0, 99) });
      await engine.flush();
      approve(id, { more: noise });
      const inspection = await engine.inspect(id);
      same(inspection.events, heardOf(id), 'the events');
      same(inspection.variables, heardOf(id).at(-1).variables, 'the variables');
      same(await found({ key: id }), id, 'by key');
      await engine.forget(id);
      same(await engine.inspect(id), undefined, 'forgotten');
    }
    await close();
  },

  async 'filters live and ended instances alike, and pages while they end'(tools) {
    const { engine, approve, found, close } = await setUp(tools);
    for (const id of 'abcdef') {
      engine.start(id === 'c' ? 'quick' : 'order', {}, { id, key: id < 'd' ? 'x' : 'y' });
      if (id !== 'a') await engine.advance(1);
    }
    approve('a');
    engine.instance('e').cancel();
    for (const [filter, expected] of [
      [{}, 'f e d c b a'],
      [{ status: 'active' }, 'f d b'],
      [{ status: 'completed' }, 'c a'],
      [{ status: 'completed', processId: 'order' }, 'a'],
      [{ status: 'failed' }, ''],
      [{ processId: 'quick' }, 'c'],
      [{ version: 2 }, ''],
      [{ key: 'y' }, 'f e d'],
      [{ waitingAt: 'approve' }, 'f d b'],
      [{ hasIncident: false }, 'f e d c b a'],
      [{ hasIncident: true }, ''],
      [{ startedAfter: 0, startedBefore: 3 }, 'd c'],
    ]) {
      for (const limit of [1, 4]) same(await found({ ...filter, limit }), expected, JSON.stringify(filter));
    }
    const ending = ['f', 'b', 'd'];
    const endOne = () => ending.length > 0 && approve(ending.shift());
    same(await found({ limit: 1 }, endOne), 'f e d c b a', 'while they end');
    await close();
  },

  async 'keeps the runs of one id apart, and forgets them all'(tools) {
    const { engine, heardOf, approve, found, close } = await setUp(tools);
    engine.start('quick', {}, { id: 'a' });
    engine.start('quick', {}, { id: 'b' });
    const earlier = heardOf('a').length;
    engine.start('order', {}, { id: 'a' });
    same((await engine.inspect('a')).events, heardOf('a').slice(earlier), 'the second run');
    same(await engine.forget('a').catch(({ code }) => code), 'IN_USE', 'while it lives');
    same(await found(), 'a b a', 'both');
    approve('a');
    await engine.forget('a');
    same([await found(), await engine.inspect('a')], ['b', undefined], 'afterwards');
    await close();
  },

  async 'can leave the values of variables out'(tools) {
    const { engine, approve, close } = await setUp(tools, { variables: false });
    engine.start('order', { small: 'secret', large: 'secret'.repeat(1000) }, { id: 'a' });
    approve('a', { small: 'secret too' });
    const inspection = await engine.inspect('a');
    same(JSON.stringify(inspection).includes('secret'), false, 'a value');
    same(inspection.events.find(({ type }) => type === 'variables.changed').paths, ['small'], 'the names');
    await close();
  },

  async 'lets ended instances expire, and no live one'(tools) {
    const { engine, heardOf, found, close } = await setUp(tools, { keep: 'PT1H' });
    engine.start('quick', {}, { id: 'live' });
    const earlier = heardOf('live').length;
    engine.start('order', {}, { id: 'live' });
    for (let number = 0; number < 230; number++) engine.start('quick', {}, { id: `old-${number}` });
    await engine.advance(HOUR / 2);
    engine.start('quick', {}, { id: 'new' });
    await engine.advance(HOUR / 2);
    same([await found(), await engine.inspect('old-0')], ['new live', undefined], 'at once');
    await engine.advance('PT1M');
    same((await engine.inspect('live')).events, heardOf('live').slice(earlier), 'the live one');
    const stored = await tools.open()?.oldestHistory(500);
    if (stored)
      same(
        stored.map(({ id }) => id),
        ['new'],
        'in the store',
      );
    await close();
  },

  async 'notes a restore, and ends the instances that it discards'(tools) {
    const { engine, approve, found, close } = await setUp(tools);
    engine.start('order', {}, { id: 'kept' });
    engine.start('order', {}, { id: 'revived' });
    const snapshot = engine.snapshot();
    approve('revived');
    engine.start('order', {}, { id: 'lost' });
    await engine.restore(snapshot);
    const { status, error } = await engine.inspect('lost');
    same([status, error.code], ['failed', 'DISCARDED'], 'the discarded one');
    const types = (await engine.inspect('kept')).events.map(({ type }) => type);
    same([types[0], types.at(-1)], ['instance.started', 'engine.restored'], 'the kept one');
    same((await engine.inspect('revived')).status, 'active', 'the revived one');
    approve('revived');
    same(await found({ limit: 1 }), 'lost revived kept', 'each once');
    await close();
  },

  async 'finds each instance that began in the same moment between restores, and the last end of a revived one'(tools) {
    const { engine, approve, found, close } = await setUp(tools);
    for (const id of ['older', 'revived']) engine.start('order', {}, { id });
    const snapshot = engine.snapshot();
    for (const id of ['a', 'b', 'c']) {
      await engine.restore(snapshot);
      engine.start('order', {}, { id });
      if (id !== 'c') approve('revived');
    }
    engine.instance('revived').cancel();
    for (const limit of [1, 2, 3, 4, 50]) {
      same((await found({ limit })).split(' ').sort(), ['a', 'b', 'c', 'older', 'revived'], `in pages of ${limit}`);
    }
    const { items, next } = await engine.find({ limit: 5 });
    same([items[3].id, items[3].status, next], ['revived', 'terminated', undefined], 'the revived one');
    await close();
  },
};

export const storedHistory = {
  async 'is not said to be forgotten by an engine that has it turned off'(tools) {
    const first = await setUp(tools);
    first.engine.start('quick', {}, { id: 'a' });
    await first.close();
    const { engine, close } = await setUp(tools, false);
    const refusal = await engine.forget('a').catch(({ code, details }) => [code, details.option]);
    same(refusal, ['INVALID_ARGUMENT', 'options.history'], 'an id with a history');
    await engine.forget('unknown');
    await close();
  },

  async 'goes on in the next engine, and begins with the one that turns it on'(tools) {
    const before = await setUp(tools, false);
    before.engine.start('order', {}, { id: 'older' });
    await before.close();
    const first = await setUp(tools);
    first.engine.start('order', { list: Array(2000).fill(1) }, { id: 'a' });
    await first.close();
    const second = await setUp(tools);
    second.approve('a');
    second.approve('older');
    same((await second.engine.inspect('a')).events, [...first.heardOf('a'), ...second.heardOf('a')], 'across both');
    same((await second.engine.inspect('older')).events, second.heardOf('older'), 'from then on');
    await second.close();
  },

  async 'holds the steps that came during the last write before a close'(tools) {
    let duringWrite;
    const open = () => {
      const store = tools.open();
      const write = async (changes, session) => {
        await store.write(changes, session);
        duringWrite?.();
      };
      return { ...store, write };
    };
    const first = await setUp({ ...tools, open });
    await first.engine.flush();
    first.engine.start('order', {}, { id: 'a' });
    await new Promise((resolve) => {
      duringWrite = () => {
        duringWrite = undefined;
        first.approve('a');
        resolve(first.close());
      };
    });
    const second = await setUp(tools);
    same((await second.engine.inspect('a'))?.events, first.heardOf('a'), 'the events');
    await second.close();
  },

  async 'is undone with a write that fails'(tools) {
    let fails = false;
    const onWrite = () => {
      if (fails) throw new Error('the disk is full');
    };
    const first = await setUp({ ...tools, open: () => tools.open({ onWrite }) });
    first.engine.start('order', {}, { id: 'a' });
    await first.engine.flush();
    const written = first.heardOf('a');
    fails = true;
    first.approve('a');
    same(await first.engine.flush().catch(({ code }) => code), 'STORE_FAILED', 'the write');
    const second = await setUp(tools);
    same(await second.found({ status: 'completed' }), '', 'outcomes');
    second.approve('a');
    same((await second.engine.inspect('a')).events, [...written, ...second.heardOf('a')], 'each event once');
    await second.close();
  },
};
