// A simulation with pools, working hours and arrivals: beside Prosimos, and up to a million cases.
import { closeSync, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simulate, type SimulateOptions } from 'bpmn-wasm/simulate';
import { check, cpuTime } from '../measure.js';
import { MODEL, OPTIONS } from '../prosimos/office.js';
import { openProsimos } from '../prosimos/prosimos.js';
import { faster, OURS, type Entry, type Row, type Table } from '../row.js';

const [FEW, MANY] = [100_000, 1_000_000];

/** Each case ends with a message that nothing receives. */
const WITH_MESSAGE = MODEL.replace('<process', '<message id="done" name="done"/><process').replace(
  '<endEvent id="end"/>',
  '<endEvent id="end"><messageEventDefinition messageRef="done"/></endEvent>',
);

/** Gives the CPU time for each task, in microseconds. */
async function timeOfTask(runs: number, options?: SimulateOptions, model = MODEL): Promise<number> {
  const before = cpuTime();
  const result = await simulate(model, { ...OPTIONS, ...options, runs });
  const spent = cpuTime() - before;
  check(result.runs === runs && result.endings.length === 1 && result.durations !== undefined);
  return spent / Object.values(result.tasks!).reduce((sum, { count }) => sum + count, 0);
}

const withoutLog: Entry = async () => {
  await timeOfTask(20_000);
  return () => timeOfTask(50_000);
};

const withLog: Entry = async (defer) => {
  const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-log-'));
  defer(() => rmSync(folder, { recursive: true }));
  const sample = async (): Promise<number> => {
    const file = openSync(join(folder, 'log.csv'), 'w');
    const log = { format: 'csv', write: (text: string) => void writeSync(file, text) } as const;
    return timeOfTask(50_000, { log }).finally(() => closeSync(file));
  };
  await sample();
  return sample;
};

const prosimos: Entry = (defer) => {
  const run = openProsimos(defer);
  return async () => {
    const { seconds, tasks } = await run({ runs: 5000, warmUp: 0, seed: 1 });
    return (seconds * 1e6) / tasks;
  };
};

/** Gives the most that was live during the simulation, on the JavaScript heap and in WebAssembly together. */
async function peakBytes(runs: number, model = MODEL): Promise<number> {
  let [peak, next] = [0, 0];
  const onProgress = ({ done }: { done: number }): void => {
    if (done < next) return;
    next += runs / 20;
    gc!();
    const { heapUsed, external } = process.memoryUsage();
    peak = Math.max(peak, heapUsed + external);
  };
  await timeOfTask(runs, { onProgress }, model);
  return peak;
}

function tenfold(name: string, unit: Row['unit'], sample: (runs: number) => Promise<number>): Row {
  return {
    name,
    unit,
    entries: { '100,000 cases': () => () => sample(FEW), '1,000,000 cases': () => () => sample(MANY) },
    samples: unit === 'bytes' ? 1 : 3,
    target: { of: '1,000,000 cases', over: '100,000 cases', bound: 'at most', limit: 1.2 },
  };
}

export const queues: Table = {
  title: 'CPU time for each task of a simulation with queues',
  rows: [
    {
      name: 'Queues in an office, with an event log',
      unit: 'µs',
      entries: { [OURS]: withLog, Prosimos: prosimos },
      samples: 3,
      target: faster(30, 'Prosimos'),
    },
    { name: 'Queues in an office, without the log', unit: 'µs', entries: { [OURS]: withoutLog }, samples: 3 },
  ],
};

export const queueGrowth: Table = {
  title: 'Growth of a simulation with queues',
  rows: [
    tenfold('CPU time for each task in queues', 'µs', timeOfTask),
    tenfold('Most memory in use by queues', 'bytes', peakBytes),
    tenfold('Most memory if each case in queues sends a message', 'bytes', (runs) => peakBytes(runs, WITH_MESSAGE)),
  ],
};
