// How the cost of bpmn-wasm grows with the size of the work.
import { createEngine } from 'bpmn-wasm';
import { bpmnWasm, runnerOn } from '../contenders/bpmn-wasm.js';
import { batched, check, cpuTime, repeat, timed } from '../measure.js';
import { inclusive, line, multiInstance, nestedInclusive, parallel, parked, PROCESS, type Model } from '../models.js';
import type { Row, Sampler, Table, Unit } from '../row.js';
import { instances, keys } from './entries.js';

/** How many messages go out before their instances are replaced. */
const BURST = 100;
/** A prime, so that the keys come up in a scattered order and all get their turn. */
const STRIDE = 7919;

type AtSize = (size: number) => Promise<Sampler>;

function growing(name: string, unit: Unit, prepare: AtSize, large = 10_000, limit = 15): Row {
  return {
    name: `${name}, 1,000 to ${large.toLocaleString('en')}`,
    unit,
    entries: { Small: () => prepare(1000), Large: () => prepare(large) },
    target: { of: 'Large', over: 'Small', bound: 'at most', limit },
    samples: unit === 'bytes' ? 1 : 7,
  };
}

const running = async (model: Model): Promise<Sampler> => instances(await bpmnWasm.prepare(model), model);

async function deployingAndRunning({ xml }: Model): Promise<Sampler> {
  const engine = await createEngine();
  return timed(async () => {
    await engine.deploy(xml);
    const { status } = await engine.start(PROCESS).finished;
    engine.undeploy(PROCESS);
    return status === 'completed';
  });
}

/** WebAssembly memory never shrinks, so its size afterwards is the peak. */
async function peakMemory(model: Model): Promise<Sampler> {
  const engine = await createEngine();
  const before = engine.stats().memoryBytes;
  check(await (await runnerOn(engine, model)).run());
  return () => engine.stats().memoryBytes - before;
}

async function perMessage(count: number): Promise<Sampler> {
  const all = keys(count);
  const lot = await bpmnWasm.prepare(parked());
  await repeat(count, (at) => lot.park(all[at]!));
  let next = 0;
  return batched(async (bursts) => {
    let spent = 0;
    for (let burst = 0; burst < bursts; burst++) {
      const chosen = Array.from({ length: BURST }, () => all[(next = (next + STRIDE) % count)]!);
      const before = cpuTime();
      await repeat(BURST, (at) => lot.correlate(chosen[at]!));
      spent += cpuTime() - before;
      await repeat(BURST, (at) => lot.park(chosen[at]!));
    }
    return spent / BURST;
  }, BURST);
}

/** Each instance has a listener of its own, as when a request waits for its instance. */
async function listening(count: number): Promise<Sampler> {
  const engine = await createEngine();
  await engine.deploy(parked().xml);
  const all = keys(count);
  return timed(() => {
    let heard = 0;
    const started = all.map((key) => engine.start(PROCESS, {}, { key }));
    const types = ['instance.terminated'] as const;
    const removers = started.map(({ id }) => engine.subscribe(() => heard++, { instanceId: id, types }));
    for (const instance of started) instance.cancel();
    for (const remove of removers) remove();
    return heard === count;
  });
}

/** Moves all instances to the other of two versions, and gives the time for each. */
async function perMigration(count: number): Promise<Sampler> {
  const engine = await createEngine();
  const { xml } = parked();
  await engine.deploy(xml);
  for (const key of keys(count)) engine.start(PROCESS, {}, { key });
  await engine.deploy(`${xml}<!-- The second version -->`);
  let version = 1;
  return async () => {
    version = version === 1 ? 2 : 1;
    const before = cpuTime();
    const { migrated } = await engine.migrate({ processId: PROCESS }, { to: { version } });
    check(migrated.length === count);
    return (cpuTime() - before) / count;
  };
}

function timeAndMemory(name: string, modelOf: (size: number) => Model, time = running): Row[] {
  return [
    growing(`Time by ${name}`, 'µs', (size) => time(modelOf(size))),
    growing(`Memory by ${name}`, 'bytes', (size) => peakMemory(modelOf(size))),
  ];
}

export const growth: Table = {
  title: 'Growth',
  rows: [
    growing('Time per message by parked instances', 'µs', perMessage, 100_000, 1.5),
    growing('Time per migration by parked instances', 'µs', perMigration, 100_000, 1.5),
    ...timeAndMemory('parallel width', parallel),
    ...timeAndMemory('multi-instance size', multiInstance),
    ...timeAndMemory('inclusive width', inclusive),
    growing('Time by depth of inclusive joins', 'µs', (depth) => running(nestedInclusive(depth))),
    ...timeAndMemory('model size', line, deployingAndRunning),
    growing('Time by instances with a listener each', 'µs', listening),
  ],
};
