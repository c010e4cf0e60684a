// `migrate`, `modify`, `skip` and `diff`, together with handlers, a store and a history.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diff } from 'bpmn-wasm/verify';
import { engineWith, flow, line, memoryStore, model, record, service, slowHandler, task, user } from './support.js';

const first = line('p', user('a'), user('b'));
const second = line('p', user('a'), user('c'));
const places = (engine) => engine.waiting().map(({ elementId }) => elementId);
const counts = (engine) => engine.deployments().map(({ instances }) => instances);
const startMany = (engine, count) => Array.from({ length: count }, () => engine.start('p'));

const forked = (...branches) =>
  model(
    'p',
    '<startEvent id="start"/><parallelGateway id="join"/>',
    ...branches.flatMap((id) => [user(id), flow('start', id), flow(id, 'join')]),
  );

test('a selector moves what it can, and names each instance that stays', async (t) => {
  const engine = await engineWith(t, first);
  const [ahead, behind] = startMany(engine, 2);
  engine.complete(ahead.waiting()[0].id);
  await engine.deploy(second);
  engine.start('p');

  const foretold = await engine.migrate({ processId: 'p' }, { dryRun: true });
  assert.deepEqual(counts(engine), [2, 1]);
  const result = await engine.migrate({ processId: 'p' });
  assert.deepEqual(result, foretold);
  assert.deepEqual(result.migrated, [behind.id]);
  const [{ instanceId, diagnostics }] = result.refused;
  assert.deepEqual([instanceId, diagnostics[0].code, diagnostics[0].elementId], [ahead.id, 'UNMAPPED_ELEMENT', 'b']);

  const rest = await engine.migrate([ahead.id, ahead.id], { map: { b: 'c' } });
  assert.deepEqual(rest, { migrated: [ahead.id], refused: [] });
  assert.deepEqual(counts(engine), [0, 3]);
});

test('a running handler is not disturbed, and its result goes on in the new version', async (t) => {
  const { handler, calls } = slowHandler();
  const engine = await engineWith(t, line('p', service('pay')), { handlers: { pay: handler } });
  const instance = engine.start('p');
  await engine.deploy(line('q', service('charge'), user('check')));
  await engine.migrate([instance.id], { to: { processId: 'q' }, map: { pay: 'charge' } });
  assert.deepEqual([instance.processId, calls.length, calls[0].job.signal.aborted], ['q', 1, false]);
  calls[0].resolve({ paid: true });
  await engine.idle();
  assert.deepEqual([places(engine), instance.variables], [['check'], { paid: true }]);
});

test('many instances move in slices, between which other work goes on', async (t) => {
  const engine = await engineWith(t, first);
  const instances = startMany(engine, 1600);
  await engine.deploy(second);
  const seen = [];
  setTimeout(() => {
    seen.push(counts(engine)[1]);
    instances.at(-1).cancel();
  });
  const [{ migrated, refused }, again] = await Promise.all([
    engine.migrate({ processId: 'p', version: 1 }),
    engine.migrate({ processId: 'p', version: 1 }),
  ]);
  assert.ok(seen[0] > 0 && seen[0] < 1600, `${seen}`);
  assert.deepEqual([migrated.length, refused, again.migrated], [1599, [], []]);
});

test('after a crash midway each instance is on one version or the other, and the rest can follow', async (t) => {
  let writesLeft = Infinity;
  const store = memoryStore(new Map(), () => assert.ok(writesLeft-- > 0));
  const engine = await engineWith(t, first, { store, onError() {} });
  startMany(engine, 1200);
  await engine.deploy(second);
  await engine.flush();
  writesLeft = 1;
  await assert.rejects(engine.migrate({ processId: 'p' }), { code: 'STORE_FAILED' });

  const next = await engineWith(t, [], { store: memoryStore(store.records) });
  const [behind, moved] = counts(next);
  assert.ok(behind > 0 && moved > 0 && behind + moved === 1200);
  assert.equal((await next.migrate({ processId: 'p' })).migrated.length, behind);
  for (const { id } of next.waiting()) next.complete(id);
  assert.deepEqual(new Set(places(next)), new Set(['c']));
});

test('closing the engine ends a migration', async (t) => {
  const engine = await engineWith(t, first);
  startMany(engine, 1200);
  await engine.deploy(second);
  setTimeout(() => engine.close());
  await assert.rejects(engine.migrate({ processId: 'p' }), { code: 'CLOSED' });
});

test('the history has each change with who made it and why, and the queries follow', async (t) => {
  const engine = await engineWith(t, line('p', user('a'), service('b')), { history: true, onFault: 'incident' });
  const { id } = engine.start('p');
  assert.equal((await engine.find({ waitingAt: 'a', version: 1 })).items.length, 1);
  const next = line('p', user('x'), service('b'));
  await engine.deploy(next);
  await engine.migrate([id], { map: { a: 'x' }, by: 'kim', reason: 'new form' });
  assert.equal((await engine.find({ waitingAt: 'x', version: 2 })).items.length, 1);
  assert.deepEqual((await engine.find({ version: 1 })).items, []);
  assert.equal(engine.tasks().items[0].elementId, 'x');
  await engine.modify(id, { cancel: ['x'], startAfter: ['x'], variables: { n: 1 }, by: 'kim', reason: 'by phone' });
  engine.fail(engine.waiting()[0].id, new Error('down'));
  engine.skip(engine.waiting()[0].id, { m: 2 }, { by: 'lee', reason: 'by hand' });

  const { status, version, document, variables, events } = await engine.inspect(id);
  assert.deepEqual([status, version, document, variables], ['completed', 2, next, { n: 1, m: 2 }]);
  const changes = events.filter(({ type }) => /migrated|modified|skipped/.test(type));
  assert.deepEqual(
    changes.map(({ type, actor }) => [type, actor.by, actor.reason]),
    [
      ['instance.migrated', 'kim', 'new form'],
      ['instance.modified', 'kim', 'by phone'],
      ['element.skipped', 'lee', 'by hand'],
    ],
  );
  assert.deepEqual([changes[0].map, changes[0].previousVersion, changes[1].startAfter], [{ a: 'x' }, 1, ['x']]);
});

test('a refused modification names the join that would starve, and makes no event', async (t) => {
  const engine = await engineWith(t, forked('a', 'b'));
  const { id } = engine.start('p');
  const events = record(engine);
  const error = await engine.modify(id, { cancel: ['a'] }).catch((refusal) => refusal);
  assert.deepEqual(
    [error.code, error.diagnostics[0].code, error.elementId],
    ['INVALID_ARGUMENT', 'WOULD_DEADLOCK', 'join'],
  );
  assert.deepEqual(events, []);
  await engine.modify(id, { cancel: ['a'], force: true });
  assert.deepEqual(places(engine), ['b']);
});

test('an instance can start at chosen elements', async (t) => {
  const engine = await engineWith(t, forked('a', 'b'));
  assert.throws(() => engine.start('p', {}, { startBefore: ['a'] }), { code: 'INVALID_ARGUMENT', elementId: 'join' });
  const instance = engine.start('p', { n: 1 }, { id: 'mine', startBefore: ['a'], startAfter: ['b'] });
  assert.deepEqual([instance.id, places(engine).sort()], ['mine', ['a', 'join']]);
  engine.complete(engine.tasks().items[0].id);
  assert.deepEqual(await instance.finished, { status: 'completed', variables: { n: 1 } });
});

test('wrong arguments are refused by name', async (t) => {
  const engine = await engineWith(t, first);
  const { id } = engine.start('p');
  const refusals = [
    [engine.migrate(id), 'INVALID_ARGUMENT', /instances must be an array/],
    [engine.migrate({}), 'INVALID_ARGUMENT', /instances.processId/],
    [engine.migrate([id], { map: { a: 1 } }), 'INVALID_ARGUMENT', /plan.map.a/],
    [engine.migrate([id], { timer: 'keep' }), 'INVALID_ARGUMENT', /plan.timer is unknown/],
    [engine.migrate({ processId: 'q' }), 'NOT_FOUND', /'q'/],
    [engine.migrate({ processId: 'p', version: 7 }), 'NOT_FOUND', /7/],
    [engine.migrate({ processId: 'p' }, { to: { version: 7 } }), 'NOT_FOUND', /7/],
    [engine.modify(id), 'INVALID_ARGUMENT', /change must be an object/],
    [engine.modify(id, {}), 'INVALID_ARGUMENT', /needs `cancel`/],
    [engine.modify(id, { cancel: 'a' }), 'INVALID_ARGUMENT', /change.cancel/],
    [engine.modify('nobody', { cancel: ['a'] }), 'NOT_FOUND', /nobody/],
  ];
  await Promise.all(refusals.map(([call, code, message]) => assert.rejects(call, { code, message })));
  assert.throws(() => engine.skip('nothing'), { code: 'NOT_FOUND' });
});

test('diff lists the positions that need a mapping or would be refused', async () => {
  const summary = ({ refusals }) => refusals.map(({ code, elementId, waitingAt }) => [code, elementId, waitingAt]);
  assert.deepEqual(summary(await diff(first, second)), [['UNMAPPED_ELEMENT', 'b', ['b']]]);
  assert.deepEqual(await diff(first, second, { map: { b: 'c' } }), { refusals: [], positions: 2, isCutShort: false });
  assert.deepEqual(summary(await diff(line('p', task('gone'), user('a')), second)), []);
  assert.deepEqual(summary(await diff(first, line('p', service('a'), user('b')))), [
    ['INCOMPATIBLE_ELEMENT', 'a', ['a']],
  ]);
  assert.deepEqual(summary(await diff(first, second, { map: { typo: 'x' } })), [['INVALID_MAPPING', 'typo', []]]);

  const [starving] = (await diff(forked('a', 'b'), forked('a', 'b', 'c'))).refusals;
  assert.deepEqual([starving.code, starving.elementId, starving.positions], ['WOULD_DEADLOCK', 'join', 3]);
  assert.equal(starving.details.source, '1');
  assert.equal((await diff(forked(...'abcdefgh'), forked(...'abcdefgh'), { maxStates: 50 })).isCutShort, true);
  await assert.rejects(diff(first, 'no model'), { code: 'INVALID_MODEL' });
});
