// The playground's examples deploy, and do what their lessons say.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { engineWith } from './support.js';

const folder = new URL('../../www/gallery/', import.meta.url);
const examples = Object.values(JSON.parse(readFileSync(new URL('index.json', folder)))).flat();

const click = (elementId) => (engine) => engine.complete(engine.waiting({ elementId })[0].id);
const choose = (flow) => (engine) => engine.choose(engine.waiting({ kind: 'choice' })[0].id, [flow]);
const skip = (engine) =>
  engine.advance(Math.min(...engine.waiting({ kind: 'timer' }).map(({ due }) => due)) - engine.now);
const start = (processId) => (engine) => engine.start(processId);
const set = (variables) => (engine) => engine.instances()[0].setVariables(variables);

/** After `steps`, of the elements in `passes` and `avoids` just `passes` have completed, in order, and only `waits` wait. */
const lessons = {
  order: [
    { steps: [click('paid')], passes: 'review shipped' },
    { steps: [skip], passes: 'lapsed', avoids: 'shipped' },
  ],
  sketch: [{ steps: [choose('good-walk'), choose('good-publish')], passes: 'write write published' }],
  staffing: [{ steps: [choose('large-approve')], passes: 'check approve answer answered' }],
  'multi-instance': [{ steps: [click('answer')], passes: 'send send send', avoids: 'lay', waits: 'answer answer' }],
  loop: [{ passes: 'earn earn earn earn earn bought' }],
  exclusive: [
    { variables: { amount: 50 }, passes: 'approve', avoids: 'manager board' },
    { passes: 'manager', avoids: 'approve board' },
    { variables: { amount: 5000 }, passes: 'board', avoids: 'approve manager' },
  ],
  parallel: [{ steps: [click('visa')], passes: 'visa join ready' }],
  inclusive: [
    { steps: [click('baked')], passes: 'toss baked served', avoids: 'bread' },
    { variables: { pizza: false }, passes: 'toss served' },
  ],
  'event-based': [
    { steps: [click('declined')], passes: 'lost' },
    { steps: [skip], passes: 'expired' },
  ],
  complex: [{ steps: [click('cy'), click('ada'), click('bo')], passes: 'cy ada merged bo' }],
  deadlock: [{ passes: 'courier', avoids: 'sent', waits: 'join' }],
  message: [{ steps: [skip], passes: 'ordered baked fed' }],
  timer: [
    { steps: [skip, skip, skip, skip], passes: 'reminded reminded overdue' },
    { steps: [skip, click('payment')], passes: 'paid', avoids: 'reminded' },
  ],
  signal: [
    { steps: [start('runner'), start('starter'), start('runner')], passes: 'finished finished', waits: 'heard' },
  ],
  conditional: [
    { passes: 'watch', waits: 'cheap' },
    { steps: [set({ price: 80 })], passes: 'bought' },
  ],
  error: [
    { passes: 'unpaid', avoids: 'shipped' },
    { variables: { balance: 100 }, passes: 'shipped', avoids: 'unpaid' },
  ],
  escalation: [{ steps: [click('part')], passes: 'lent repaired' }],
  'event-sub-process': [
    { steps: [click('asked'), click('asked'), click('cancelled')], passes: 'answered answered refunded' },
  ],
  terminate: [{ steps: [click('found')], passes: 'found', avoids: 'wait' }],
  link: [{ passes: 'knead bake baked' }],
  compensation: [
    { passes: 'cancelHotel cancelFlight off' },
    { variables: { visa: true }, passes: 'booked', avoids: 'cancelHotel' },
  ],
  cancel: [
    { steps: [skip], passes: 'release unsold' },
    { steps: [click('paid')], passes: 'sold', avoids: 'release' },
  ],
  multiple: [
    { steps: [click('offer'), click('signed')], passes: 'draft', waits: 'signed' },
    { steps: [click('offer'), click('signed'), click('signed')], passes: 'sold' },
  ],
};

test('the gallery lists each of its files', () => {
  const files = readdirSync(folder).filter((file) => file.endsWith('.bpmn'));
  assert.deepEqual(examples.map(({ id }) => `${id}.bpmn`).sort(), files.sort());
});

for (const example of examples) {
  const source = readFileSync(new URL(`${example.id}.bpmn`, folder));

  test(`the example “${example.title}” deploys, and does what its lesson says`, async (t) => {
    await engineWith(t, [source]);
    for (const { variables, steps = [], passes, avoids = '', waits = '' } of lessons[example.id]) {
      const engine = await engineWith(t, [], { clock: 'manual' });
      const { processes, warnings } = await engine.deploy(source, { simulate: true });
      assert.deepEqual(warnings, []);
      const completed = [];
      engine.subscribe(({ elementId }) => completed.push(elementId), { types: ['element.completed'] });
      const first = processes.find(({ startEvents }) => startEvents.some(({ id }) => id === 'start'));
      const instance = engine.start(first.id, { ...example.variables, ...variables });
      for (const step of steps) await step(engine);

      const watched = `${passes} ${avoids}`.split(' ');
      assert.ifError(instance.error);
      assert.equal(completed.filter((id) => watched.includes(id)).join(' '), passes);
      assert.equal(
        engine
          .waiting()
          .map(({ elementId }) => elementId)
          .join(' '),
        waits,
      );
    }
  });
}
