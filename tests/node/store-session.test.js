// What an engine offers its store through the session.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as turn } from 'node:timers/promises';
import { engineWith, line, memoryStore, record, user } from './support.js';

/** An engine whose writes can be held up. `sessions` has the argument of each call of its store. */
async function engineOnSlowStore(t) {
  const [inner, sessions, errors] = [memoryStore(), [], []];
  const slow = { sessions, errors, inner, duringWrite: async () => {} };
  const store = {
    load: (session) => (sessions.push(session), inner.load()),
    async write(changes, session) {
      sessions.push(session);
      const later = await slow.duringWrite(session);
      await inner.write([...changes, ...(later ?? [])]);
    },
    close: (session) => void sessions.push(session),
  };
  slow.engine = await engineWith(t, line('p', user('u')), { store, onError: (error) => errors.push(error) });
  await slow.engine.flush();
  return slow;
}

test('load, write and close get the same session, which reads durations', async (t) => {
  const { engine, sessions } = await engineOnSlowStore(t);
  assert.equal(sessions[0].milliseconds('PT2M', 'options.pause'), 120_000);
  assert.throws(() => sessions[0].milliseconds('soon', 'options.pause'), { details: { option: 'options.pause' } });
  await engine.close();
  assert.deepEqual([sessions.length, new Set(sessions).size], [3, 1]);
});

test('seq stays at the last event of the write while listeners run ahead, and begins anew at a restore', async (t) => {
  const slow = await engineOnSlowStore(t);
  const { engine } = slow;
  const empty = engine.snapshot();
  const events = record(engine, { types: ['instance.started'] });
  const seen = [];
  slow.duringWrite = async (session) => {
    if (events.length === 1) engine.start('p');
    seen.push(session.seq);
  };
  engine.start('p');
  await engine.idle();
  await engine.restore(empty);
  assert.deepEqual(seen, [events[0].seq, events[1].seq, 0]);
});

test('catchUp gives a write what has changed while it waited', async (t) => {
  const slow = await engineOnSlowStore(t);
  const { engine, inner } = slow;
  const before = inner.writes.length;
  slow.duringWrite = async (session) => {
    engine.start('p');
    return session.catchUp();
  };
  engine.start('p');
  await engine.idle();
  const next = await engineWith(t, [], { store: memoryStore(new Map(inner.records)) });
  assert.deepEqual([inner.writes.length - before, next.instances().length], [1, 2]);
});

test('stop fails the engine once and closes its store, and catchUp then ends a write that waits', async (t) => {
  const slow = await engineOnSlowStore(t);
  const { engine, errors, sessions, inner } = slow;
  const before = inner.writes.length;
  const cause = new Error('the lock is lost');
  slow.duringWrite = async (session) => {
    session.stop(cause);
    return session.catchUp();
  };
  engine.start('p');
  await assert.rejects(engine.flush(), { code: 'STORE_FAILED', cause });
  await turn();
  assert.deepEqual([errors.length, inner.writes.length, sessions.length], [1, before, 4]);
});
