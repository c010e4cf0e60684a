// One FEEL condition, beside feelin, which has no way to keep a parsed expression.
import { createEngine } from 'bpmn-wasm';
import { evaluate } from 'feelin';
import { bpmnWasm } from '../contenders/bpmn-wasm.js';
import { timed } from '../measure.js';
import { FEEL_CONDITION, gateways } from '../models.js';
import { faster, OURS, type Sampler, type Table } from '../row.js';
import { instances } from './entries.js';

const GATEWAYS = 100;
const expression = `=${FEEL_CONDITION}`;
const model = gateways(GATEWAYS, expression);

const feelin = (): Promise<Sampler> => timed(() => evaluate(FEEL_CONDITION, model.variables).value === true);

async function fromText(): Promise<Sampler> {
  const engine = await createEngine();
  return timed(async () => (await engine.evaluate(expression, model.variables)) === true);
}

export const feel: Table = {
  title: 'CPU time of FEEL',
  rows: [
    {
      name: 'FEEL condition in a model, with its gateway',
      unit: 'µs',
      entries: { [OURS]: async () => instances(await bpmnWasm.prepare(model), model, GATEWAYS), feelin },
      target: faster(20, 'feelin'),
    },
    { name: 'FEEL condition parsed on each call', unit: 'µs', entries: { [OURS]: fromText, feelin } },
  ],
};
