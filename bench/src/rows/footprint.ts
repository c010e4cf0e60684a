// What one parked instance takes.
import type { Contender, Lot, Maybe } from '../contender.js';
import { bpmnElements, bpmnEngine } from '../contenders/bpmn-elements.js';
import { bpmnWasm } from '../contenders/bpmn-wasm.js';
import { heapBytes, repeat } from '../measure.js';
import { parked } from '../models.js';
import { OURS, type Row, type Table } from '../row.js';
import { contenders, each, keys } from './entries.js';

/** Enough to hide the steps in which memory grows, and few enough to be quick. */
const countFor = (contender: Contender): number =>
  contender === bpmnWasm ? 10_000 : contender === bpmnElements || contender === bpmnEngine ? 50 : 1000;

function perInstance(name: string, among: Contender[], size: (lot: Lot) => Maybe<number>, limit: number): Row {
  const sample = async (contender: Contender): Promise<number> => {
    const all = keys(countFor(contender));
    const lot = await contender.prepare(parked());
    const before = await size(lot);
    await repeat(all.length, (at) => lot.park(all[at]!));
    const after = await size(lot);
    await repeat(all.length, (at) => lot.correlate(all[at]!));
    return (after - before) / all.length;
  };
  const entries = each(among, (contender) => Promise.resolve(() => sample(contender)));
  return { name, unit: 'bytes', entries, samples: 3, target: { of: OURS, bound: 'at most', limit } };
}

const memory = (lot: Lot): number => heapBytes() + (lot.outsideBytes?.() ?? 0);
const snapshot = async (lot: Lot): Promise<number> => Buffer.byteLength(JSON.stringify(await lot.snapshot!()));

export const footprint: Table = {
  title: 'Per parked instance',
  rows: [
    perInstance('Memory', contenders, memory, 700),
    perInstance('Share of a snapshot', [bpmnWasm, bpmnElements, bpmnEngine], snapshot, 600),
  ],
};
