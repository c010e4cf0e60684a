// Engines in a Worker without Durable Objects, where a `setTimeout` ends with its request.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { bundle, workerServer } from './servers.js';

const server = workerServer(await bundle('tests', 'durable', 'plain'), {});
before(() => server.start());
after(() => server.kill());

const ask = async (action) => (await fetch(`${server.url}/${action}`)).text();

test('a timer start at the top level is refused with advice, and the Worker runs', async () => {
  assert.match(await ask('refusal'), /^ENGINE_FAILED .* only during a request.* use DurableEngine/);
});

test("a timer that one request has left does not hold up the next one's", async () => {
  assert.equal(await ask('leaveTimer'), 'active');
  assert.deepEqual([await ask('awaitOwn'), await ask('awaitLeft')], ['completed', 'completed']);
});

for (const [what, action, end] of [
  ['a timer', 'leaveTimer', /^completed$/],
  ['a wait for its end', 'giveUpWaiting', /^completed$/],
  ["a handler's timeout", 'leaveDeadline', /^JOB_/],
  ['unfinished work', 'leaveWork', /^completed$/],
]) {
  test(`a request that only awaits an instance takes over ${what} from an earlier one`, async () => {
    assert.equal(await ask(action), 'active');
    assert.match(await ask('awaitLeft'), end);
  });
}

test('a request keeps its timer while others come and go', async () => {
  let status;
  const own = ask('awaitOwn').then((answer) => (status = answer));
  for (let count = 0; count < 5 && !status; count++) assert.equal(await ask('touch'), 'active');
  assert.equal(await own, 'completed');
});

test('requests that overlap each get their answer', async () => {
  const answers = Array.from({ length: 40 }, (_, index) => sleep(index * 10).then(() => ask('awaitOwn')));
  assert.deepEqual(await Promise.all(answers), Array(40).fill('completed'));
});
