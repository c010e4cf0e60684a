// Holds simulations with queues to what queueing theory gives in closed form.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { simulate } from 'bpmn-wasm/simulate';
import { assertNear, exponential, MINUTE } from './simulating.js';
import { fork, line, task } from './support.js';

const desk = line('p', task('serve'));
const SIZE = { runs: 2200, warmUp: 200, replications: 8 };

const queue = (count, every, duration, options) =>
  simulate(desk, {
    ...SIZE,
    arrivals: { every: exponential(every) },
    durations: { serve: duration },
    resources: { Desk: { count, elements: ['serve'] } },
    ...options,
  });

/** Twice the interval leaves room for a draw that is rare, and its width shows that the test can fail. */
function assertCovers([low, high], minutes) {
  const [centre, margin] = [(low + high) / 2 / MINUTE, (high - low) / 2 / MINUTE];
  assert.ok(Math.abs(centre - minutes) <= 2 * margin, `${centre} ± ${margin} is not ${minutes}`);
  assert.ok(margin < 0.15 * minutes, `${margin} is too wide for ${minutes}`);
}

/** Erlang's C formula, for the mean wait. */
function meanWait(servers, every, service) {
  const offered = service / every;
  let blocking = 1;
  for (let server = 1; server <= servers; server++) blocking = (offered * blocking) / (server + offered * blocking);
  const waits = blocking / (1 - (offered / servers) * (1 - blocking));
  return (waits * service) / (servers - offered);
}

test('M/M/c waits as long as Erlang says, and Little’s law gives the queue', async () => {
  const { tasks, resources, interval, runs } = await queue(3, 5, exponential(10), { replications: 24 });
  assert.equal(runs, 48_000);
  assertCovers(tasks.serve.interval, meanWait(3, 5, 10));
  assertCovers(interval, meanWait(3, 5, 10) + 10);
  assertNear(resources.Desk.utilisation, 2 / 3, 0.03);
  assertNear(resources.Desk.load, 2 / 3, 1e-9);
  assertNear(resources.Desk.meanQueue, tasks.serve.waiting.mean / (5 * MINUTE), 0.03);
});

test('the time in M/M/1 is exponential, which gives its percentiles', async () => {
  const { durations } = await queue(1, 10, exponential(5), { runs: 24_000, replications: 1 });
  assertNear(durations.p50, 10 * MINUTE * Math.log(2), 0.05);
  assertNear(durations.p90, 10 * MINUTE * Math.log(10), 0.05);
  assert.equal(
    durations.histogram.reduce((sum, { count }) => sum + count, 0),
    23_800,
  );
});

// Each has the mean and the variance of its distribution, in minutes.
for (const [name, duration, mean, variance] of [
  ['fixed', 'PT5M', 5, 0],
  ['even', { min: 'PT1M', max: 'PT9M' }, 5, 64 / 12],
  ['triangular', { min: 0, mode: 'PT3M', max: 'PT12M' }, 5, (9 + 144 - 36) / 18],
  ['log-normal', { shape: 'logNormal', mean: 'PT5M', deviation: 'PT3M' }, 5, 9],
  // Without its negative half, this is the half-normal distribution.
  ['normal', { shape: 'normal', mean: 0, deviation: 'PT6M' }, 6 * Math.sqrt(2 / Math.PI), 36 * (1 - 2 / Math.PI)],
]) {
  test(`M/G/1 with a ${name} duration waits as long as Pollaczek and Khinchine say`, async () => {
    const { tasks, resources } = await queue(1, 10, duration, { runs: 1400 });
    assertNear(tasks.serve.working.mean, mean * MINUTE, 0.02);
    assertNear(resources.Desk.load, mean / 10, 0.015);
    assertCovers(tasks.serve.interval, (variance + mean ** 2) / 10 / (2 * (1 - mean / 10)));
  });
}

test('queues in a row each wait as if they stood alone', async () => {
  const { tasks, interval } = await simulate(line('p', task('a'), task('b')), {
    ...SIZE,
    arrivals: { every: exponential(10) },
    durations: { a: exponential(5), b: exponential(12) },
    resources: { A: { count: 1, elements: ['a'] }, B: { count: 2, elements: ['b'] } },
  });
  assertCovers(tasks.a.interval, meanWait(1, 10, 5));
  assertCovers(tasks.b.interval, meanWait(2, 10, 12));
  assertCovers(interval, meanWait(1, 10, 5) + meanWait(2, 10, 12) + 17);
});

test('two priorities wait as long as Cobham says', async () => {
  const xml = fork('p', task('high'), task('low')).replace(/<startEvent/, '<exclusiveGateway');
  const { tasks } = await simulate(xml, {
    ...SIZE,
    arrivals: { every: exponential(10) },
    taskDuration: 'PT6M',
    priorities: { high: 51 },
    resources: { Desk: { count: 1, elements: ['high', 'low'] } },
  });
  const residual = 36 / 10 / 2;
  assertCovers(tasks.high.interval, residual / 0.7);
  assertCovers(tasks.low.interval, residual / (0.7 * 0.4));
});

test('an interval is that of Student’s t over the means of the replications', async () => {
  const options = { runs: 50, warmUp: 0 };
  const [one, two] = await Promise.all(
    [1, 2].map((replications) => queue(1, 10, exponential(5), { ...options, replications })),
  );
  assert.equal(one.interval, undefined);
  // With two, the standard error is the distance of either from their mean.
  assertNear(two.interval[1] - two.durations.mean, 12.706 * Math.abs(two.durations.mean - one.durations.mean), 1e-4);
});
