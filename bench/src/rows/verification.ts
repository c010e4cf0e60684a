// The verifier on large models whose verdicts are known.
import { verify } from 'bpmn-wasm/verify';
import { branchesWithChoices, unstructured } from '../free-choice.js';
import { OURS, type Row, type Sampler, type Table } from '../row.js';

const MODELS = 200;

interface Sample {
  xml: string;
  verdict: string;
}

/** The time, from the call to the result, within which 99% of the models get their verdict. */
function row(name: string, models: () => Sample[]): Row {
  const entry = async (): Promise<Sampler> => {
    const all = models();
    await verify(all[0]!.xml);
    return async () => {
      const times: number[] = [];
      for (const { xml, verdict } of all) {
        const begin = performance.now();
        const found = await verify(xml);
        times.push((performance.now() - begin) * 1000);
        if (found.verdict !== verdict) throw new Error(`expected ${verdict}, found ${found.verdict}`);
      }
      return times.sort((a, b) => a - b)[Math.ceil(times.length * 0.99) - 1]!;
    };
  };
  return {
    name,
    unit: 'µs',
    samples: 3,
    entries: { [OURS]: entry },
    target: { of: OURS, bound: 'at most', limit: 500_000 },
  };
}

export const verification: Table = {
  title: 'Time to verify',
  rows: [
    row('Verify 40 parallel branches with a choice in each', () => [
      { xml: branchesWithChoices(40), verdict: 'sound' },
    ]),
    row(`Verify ${MODELS} unstructured models of 50 to 550 gateways, 99th percentile`, () =>
      Array.from({ length: MODELS }, (_, seed) => ({
        xml: unstructured(seed, 50 + Math.round((500 * seed) / (MODELS - 1)), seed % 2 === 1),
        verdict: seed % 2 === 1 ? 'unsound' : 'sound',
      })),
    ),
  ],
};
