// What the rows share.
import { isDeepStrictEqual } from 'node:util';
import type { Contender, Runner } from '../contender.js';
import { bpmnElements, bpmnEngine } from '../contenders/bpmn-elements.js';
import { bpmnWasm } from '../contenders/bpmn-wasm.js';
import { tokenSimulation } from '../contenders/token-simulation.js';
import { check, timed } from '../measure.js';
import type { Model } from '../models.js';
import type { Row, Sampler } from '../row.js';

export const contenders = [bpmnWasm, tokenSimulation, bpmnElements, bpmnEngine];

export function each(among: Contender[], prepare: (contender: Contender) => Promise<Sampler>): Row['entries'] {
  return Object.fromEntries(among.map((contender) => [contender.name, () => prepare(contender)]));
}

export function checkTrace(completed: string[], { completes }: Model): void {
  check(isDeepStrictEqual([...completed].sort(), [...completes].sort()));
}

/** Times instances, once one has completed the expected nodes. */
export async function instances(runner: Runner, model: Model, units?: number): Promise<Sampler> {
  checkTrace(await runner.trace(), model);
  return timed(() => runner.run(), units);
}

export const keys = (count: number): string[] => Array.from({ length: count }, (_, at) => `order-${at}`);
