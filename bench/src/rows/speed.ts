// CPU time, beside the peers.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Contender, Lot } from '../contender.js';
import { bpmnEngine } from '../contenders/bpmn-elements.js';
import { bpmnWasm } from '../contenders/bpmn-wasm.js';
import { BY_HAND, fork, lot, sequence, type Script } from '../contenders/by-hand.js';
import { tokenSimulation } from '../contenders/token-simulation.js';
import { repeat, timed } from '../measure.js';
import { gateways, inclusive, line, loop, parallel, parked, services, type Model } from '../models.js';
import { faster, OURS, type Row, type Sampler, type Table, type Target } from '../row.js';
import { checkTrace, contenders, each, instances, keys } from './entries.js';

const simulator = (times: number): Target => faster(times, tokenSimulation.name);

function running(name: string, model: Model, script: Script, tasks: number, target?: Target): Row {
  const entries = {
    ...each(contenders, async (contender) => instances(await contender.prepare(model), model)),
    [BY_HAND]: () => timed(async () => (await script()) === tasks),
  };
  return { name, unit: 'µs', entries, target };
}

function parking(count: number, among: Contender[], target?: Target): Row {
  const all = keys(count);
  const cycle = (waiting: Lot): Promise<Sampler> =>
    timed(async () => {
      await repeat(count, (at) => waiting.park(all[at]!));
      await repeat(count, (at) => waiting.correlate(all[at]!));
      return true;
    }, count);
  const entries = {
    ...each(among, async (contender) => cycle(await contender.prepare(parked()))),
    [BY_HAND]: () => cycle(lot()),
  };
  return { name: `Park and correlate ${count.toLocaleString('en')}, per instance`, unit: 'µs', entries, target };
}

function coldStart(name: string, model: Model, target?: Target): Row {
  const program = fileURLToPath(new URL('cold-start.js', import.meta.url));
  const sampler = (contender: string) => (): number => {
    const output = execFileSync(process.execPath, [program, contender, JSON.stringify(model)], { encoding: 'utf8' });
    const { microseconds, completed } = JSON.parse(output) as { microseconds: number; completed: string[] };
    checkTrace(completed, model);
    return microseconds;
  };
  const entries = { [OURS]: () => sampler(OURS), [bpmnEngine.name]: () => sampler(bpmnEngine.name) };
  return { name, unit: 'µs', entries, target, samples: 7 };
}

export const speed: Table = {
  title: 'CPU time',
  rows: [
    running('Line of 10 tasks', line(10), sequence(10), 10, simulator(40)),
    running('Parallel, width 10', parallel(10), fork(10), 10, simulator(30)),
    running('Parallel, width 100', parallel(100), fork(100), 100, simulator(20)),
    running('Inclusive, width 8, with conditions', inclusive(8), fork(8, 4), 4, simulator(8)),
    running('10 asynchronous service tasks', services(10), sequence(10), 10, simulator(8)),
    running('Loop of 1,000 rounds, with a script and a condition', loop(1000), sequence(1000), 1000, simulator(3)),
    running(
      'The same loop, where both call a function',
      loop(1000, 'Math.abs(count)'),
      sequence(1000),
      1000,
      simulator(4),
    ),
    parking(30, contenders),
    // The others would need gigabytes.
    parking(10_000, [bpmnWasm, tokenSimulation], simulator(20)),
    {
      name: 'Deploy 1,000 nodes',
      unit: 'µs',
      entries: each(contenders, async (contender) => timed(await contender.deployer(line(998).xml))),
      target: faster(10, bpmnEngine.name),
    },
    coldStart('Cold start, without expressions', line(10), faster(4, bpmnEngine.name)),
    coldStart('Cold start, with a JavaScript condition', gateways(1, 'amount > 100'), faster(2, bpmnEngine.name)),
    coldStart(
      'Cold start, with a condition that calls a function',
      gateways(1, 'Math.abs(amount) > 100'),
      faster(1, bpmnEngine.name),
    ),
  ],
};
