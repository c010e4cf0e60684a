import assert from 'node:assert/strict';
import type { Contender, Runner } from './contender.js';
import type { Workload } from './workloads.js';

export const SAMPLES = 15;
const SAMPLE_MICROSECONDS = 100_000;
const WARM_UP_SAMPLES = 3;

/** A contender's CPU microseconds per instance in each sample, or why it has none. */
export interface Result {
  contender: Contender;
  samples: number[];
  failure?: string;
}

/** Contenders take turns, sample by sample, so that a change in the machine's speed hits all alike. */
export async function measure(workload: Workload, contenders: Contender[]): Promise<Result[]> {
  const entries = contenders.map((contender) => {
    const result: Result = { contender, samples: [] };
    return { result, sampler: sample(contender, workload) };
  });
  for (let round = 0; round < SAMPLES; round++) {
    for (const { result, sampler } of entries.filter((entry) => entry.result.failure === undefined)) {
      try {
        result.samples.push((await sampler.next()).value);
      } catch (error) {
        result.failure = String(error);
      }
    }
  }
  return entries.map(({ result }) => result);
}

async function* sample(contender: Contender, workload: Workload): AsyncGenerator<number, never> {
  const runner = await contender.prepare(workload);
  assert.deepEqual((await runner.trace()).sort(), [...workload.completes].sort(), 'the wrong nodes were completed');

  let instances = 1;
  for (let warm = 0; warm < WARM_UP_SAMPLES;) {
    if ((await cpuTime(runner, instances)) < SAMPLE_MICROSECONDS) instances *= 2;
    else warm++;
  }
  for (;;) yield (await cpuTime(runner, instances)) / instances;
}

/** Includes the threads that collect garbage and compile. */
async function cpuTime(runner: Runner, instances: number): Promise<number> {
  const before = process.cpuUsage();
  const ended = await runner.run(instances);
  const { user, system } = process.cpuUsage(before);
  assert.equal(ended, instances, 'not every instance reached its end');
  return user + system;
}
