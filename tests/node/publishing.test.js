import assert from 'node:assert/strict';
import { test } from 'node:test';
import { catchMessage, engineWith, line } from './support.js';

const catchSignal = '<intermediateCatchEvent id="c"><signalEventDefinition signalRef="go"/></intermediateCatchEvent>';

test('a signal reaches every instance that waits for it', async (t) => {
  const engine = await engineWith(t, line('p', catchSignal).replace('<process', '<signal id="go"/><process'));
  const instances = [engine.start('p'), engine.start('p')];
  const receipt = engine.publish({ signal: 'go', variables: { n: 1 } });
  assert.deepEqual(receipt, { outcome: 'delivered', instanceIds: instances.map(({ id }) => id) });
  assert.deepEqual(instances[1].variables, { n: 1 });
  assert.equal(engine.publish({ signal: 'go' }).outcome, 'unheard');
});

test('a message waits for its ttl, and its id is remembered', async (t) => {
  const engine = await engineWith(t, line('p', catchMessage('paid')), { clock: 'manual' });
  const publish = (id, ttl) => engine.publish({ message: 'paid', id, ttl }).outcome;
  assert.deepEqual([publish('a', 'PT1M'), publish('a', 0), publish('b', 0)], ['buffered', 'duplicate', 'unheard']);
  await engine.advance(60_000);
  assert.deepEqual([engine.stats().droppedMessages, engine.start('p').status], [1, 'active']);
});

test('a signal takes none of the options of a message, and a ttl is a duration', async (t) => {
  const engine = await engineWith(t, []);
  const events = [
    { signal: 's', key: 1 },
    { signal: 's', message: 'm' },
    { message: 'm', ttl: 'soon' },
    { message: 'm', ttl: -1 },
  ];
  for (const event of events) assert.throws(() => engine.publish(event), { code: 'INVALID_ARGUMENT' });
});
