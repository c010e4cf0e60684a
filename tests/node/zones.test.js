// The package reads the rules of time zones from `Intl`. The engine's own tests use another source.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEngine } from 'bpmn-wasm';
import { engineWith, memoryStore, model, record } from './support.js';

const starting = (cycle) =>
  model(
    'p',
    `<startEvent id="s"><timerEventDefinition><timeCycle>${cycle}</timeCycle></timerEventDefinition></startEvent>`,
  );

test("cron follows the engine's zone across a change of the clocks", async (t) => {
  const options = { clock: 'manual', now: Date.parse('2030-03-09T00:00Z'), timeZone: 'America/New_York' };
  const engine = await engineWith(t, starting('0 9 * * *'), options);
  const events = record(engine, { types: ['instance.started'] });
  await engine.advance('P2D');
  const times = events.map(({ time }) => new Date(time).toJSON());
  assert.deepEqual(times, ['2030-03-09T14:00:00.000Z', '2030-03-10T13:00:00.000Z']);
  assert.equal(await engine.evaluate('=now()'), '2030-03-10T20:00:00-04:00');
});

test('offsets of every shape are read', async (t) => {
  const engine = await engineWith(t, []);
  for (const [moment, offset] of [
    ['2030-01-05T09:00:00@Europe/London', 'PT0S'],
    ['2030-07-05T09:00:00@Europe/London', 'PT1H'],
    ['2030-01-05T09:00:00@Asia/Kathmandu', 'PT5H45M'],
    ['2030-01-05T09:00:00@America/St_Johns', '-PT3H30M'],
    ['1960-01-05T09:00:00@Africa/Monrovia', '-PT44M30S'],
    ['2030-01-05T09:00:00@Europe/Atlantis', null],
  ]) {
    assert.equal(await engine.evaluate('=date and time(moment).time offset', { moment }), offset, moment);
  }
});

test('an unknown zone is refused', async (t) => {
  await assert.rejects(createEngine({ timeZone: 'Europe/Atlantis' }), {
    code: 'INVALID_ARGUMENT',
    message: /options\.timeZone.*Europe\/Atlantis/,
  });
  await assert.rejects(engineWith(t, starting('0 9 * * * [Europe/Atlantis]')), /IANA name/);
});

test('a cycle goes on from the corrected time, also in an engine that opens the store afterwards', async (t) => {
  const YEAR = 365 * 86_400_000;
  let now = 1.8e12;
  const options = { clock: { now: () => now, wakeAt() {} }, store: memoryStore() };
  const ahead = await engineWith(t, starting('R/PT1M'), options);
  now += YEAR;
  ahead.tick();
  await ahead.close();
  now -= YEAR;

  const engine = await engineWith(t, [], options);
  const events = record(engine, { types: ['instance.started'] });
  for (let minute = 0; minute < 3; minute++) {
    now += 60_000;
    engine.tick();
  }
  await engine.idle();
  assert.equal(events.length, 3);
});
