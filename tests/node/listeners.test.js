import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { engineWith, line, record, service, task, user } from './support.js';

test('a listener hears what it asked for before the call returns', async (t) => {
  const engine = await engineWith(t, line('p', '<userTask id="a" name="Review"/>'));
  const events = record(engine, { types: ['element.entered'], instanceId: 'mine' });
  for (const id of ['other', 'mine']) engine.start('p', {}, { id });
  assert.deepEqual(
    events.map(({ instanceId, elementId, elementType, elementName }) => [
      instanceId,
      elementId,
      elementType,
      elementName,
    ]),
    [
      ['mine', 'start', 'startEvent', undefined],
      ['mine', 'a', 'userTask', 'Review'],
    ],
  );
});

test('removing one listener leaves another of the same type', async (t) => {
  const engine = await engineWith(t, line('p'));
  const filter = { types: ['instance.started'] };
  const heard = [];
  const stop = engine.subscribe((event) => heard.push(event), filter);
  const events = record(engine, filter);
  stop();
  stop();
  engine.start('p');
  assert.deepEqual([heard.length, events.length], [0, 1]);
});

test('what a listener throws or rejects with goes to onError, and affects nothing else', async (t) => {
  const errors = [];
  const engine = await engineWith(t, line('p'), { onError: (error) => errors.push(error.message) });
  const filter = { types: ['instance.started'] };
  engine.subscribe(() => assert.fail('at once'), filter);
  engine.subscribe(async () => assert.fail('later'), filter);
  const events = record(engine, filter);
  assert.equal(engine.start('p').status, 'completed');
  await setImmediate();
  assert.deepEqual([errors, events.length], [['at once', 'later'], 1]);
});

test('an onError that throws does not stop delivery', async (t) => {
  const logged = t.mock.method(console, 'error', () => {}).mock;
  const engine = await engineWith(t, line('p'), { onError: () => assert.fail('worse') });
  engine.subscribe(() => assert.fail('bad'), { types: ['instance.started'] });
  const events = record(engine);
  engine.start('p');
  assert.deepEqual([events.at(-1).type, logged.calls[0].arguments[0].message], ['instance.completed', 'worse']);
});

test('a listener that is removed during an event hears no more, and one that is added hears the next', async (t) => {
  const engine = await engineWith(t, line('p', task('a')));
  const filter = { types: ['element.entered'] };
  const heard = [];
  const once = () => {
    const stop = engine.subscribe(({ elementId }) => {
      heard.push(elementId);
      stop();
      stopOther();
      once();
    }, filter);
  };
  once();
  const stopOther = engine.subscribe(() => heard.push('other'), filter);
  engine.start('p');
  assert.deepEqual(heard, ['start', 'a', 'end']);
});

test('a call from a listener acts at once, and its events follow the others', async (t) => {
  const engine = await engineWith(t, [line('outer', user('a')), line('inner')]);
  const seen = [];
  engine.subscribe(
    ({ processId, instanceId }) => {
      if (processId !== 'outer') return;
      engine.complete(engine.instance(instanceId).waiting()[0].id);
      seen.push(engine.instance(instanceId), engine.start('inner').status, events.length);
    },
    { types: ['instance.started'] },
  );
  const events = record(engine);
  assert.equal(engine.start('outer').status, 'completed');
  assert.deepEqual(seen, [undefined, 'completed', 0]);
  assert.deepEqual(
    events.map(({ seq }) => seq),
    events.map((_, index) => index + 1),
  );
  assert.equal(events.filter(({ type }) => type === 'instance.completed').length, 2);
});

test('a listener may close the engine', async (t) => {
  const errors = [];
  const engine = await engineWith(t, line('p', service('a')), { onError: (error) => errors.push(error) });
  const served = [];
  engine.handle('a', (job) => void served.push(job));
  engine.subscribe(() => engine.close());
  const events = record(engine);
  await assert.rejects(engine.start('p').finished, { code: 'CLOSED' });
  assert.deepEqual([events, served, errors], [[], [], []]);
});

test('listeners with and without an instanceId hear an event in the order of subscribing', async (t) => {
  const engine = await engineWith(t, line('p', task('t')));
  const [heard, types] = [[], ['instance.started']];
  const add = (name, instanceId, also) => engine.subscribe(() => (heard.push(name), also?.()), { types, instanceId });
  add('a', 'x', () => (add('added', 'x'), add('added'), removers.forEach((remove) => remove())));
  add('b');
  add('other', 'y');
  const removers = [add('removed', 'x'), add('removed')];
  add('c', 'x');
  add('d');
  engine.start('p', {}, { id: 'x' });
  assert.deepEqual(heard, ['a', 'b', 'c', 'd']);
});
