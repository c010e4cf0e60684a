// Runs every workload on every contender. An argument keeps the workloads whose name contains it.
import { cpus } from 'node:os';
import { bpmnWasm } from './contenders/bpmn-wasm.js';
import { tokenSimulation } from './contenders/token-simulation.js';
import { measure, SAMPLES, type Result } from './measure.js';
import { workloads } from './workloads.js';

const contenders = [bpmnWasm, tokenSimulation];

function quantile({ samples }: Result, share: number): number {
  return [...samples].sort((a, b) => a - b)[Math.round(share * (samples.length - 1))] ?? NaN;
}

function describe(result: Result, ours: Result): string {
  if (result.failure !== undefined) return `fails: ${result.failure}`;
  const [low, median, high] = [0, 0.5, 1].map((share) => quantile(result, share).toFixed(2));
  const figures = `${`${median} µs`.padStart(12)}   (${low} to ${high})`;
  if (result === ours || ours.failure !== undefined) return figures;
  return `${figures}   ${(quantile(result, 0.5) / quantile(ours, 0.5)).toFixed(1)}× the time of ${ours.contender.name}`;
}

const filter = (process.argv[2] ?? '').toLowerCase();
console.log(`CPU time per instance: median (range) of ${SAMPLES} interleaved samples`);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model ?? 'unknown processor'}`);

for (const workload of workloads.filter(({ name }) => name.toLowerCase().includes(filter))) {
  const results = await measure(workload, contenders);
  const ours = results.find(({ contender }) => contender === bpmnWasm)!;
  console.log(`\n${workload.name}`);
  for (const result of results) console.log(`  ${result.contender.name.padEnd(24)}${describe(result, ours)}`);
  if (ours.failure !== undefined) process.exitCode = 1;
}
