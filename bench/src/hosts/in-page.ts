// Runs in Chromium.
import { bpmnWasm } from '../contenders/bpmn-wasm.js';
import { tokenSimulation } from '../contenders/token-simulation.js';
import { repeat } from '../measure.js';
import type { Model } from '../models.js';

export interface InPage {
  completed: string[];
  run(instances: number): Promise<void>;
}

export async function prepare(name: string, model: Model): Promise<InPage> {
  const runner = await [bpmnWasm, tokenSimulation].find((contender) => contender.name === name)!.prepare(model);
  return { completed: await runner.trace(), run: (instances) => repeat(instances, () => runner.run()) };
}
