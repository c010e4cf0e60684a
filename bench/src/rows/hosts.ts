// Outside Node.
import { tokenSimulation } from '../contenders/token-simulation.js';
import { inChromium } from '../hosts/chromium.js';
import { isolateWith, startAndStore, waking } from '../hosts/workerd.js';
import { line } from '../models.js';
import { faster, OURS, type Entry, type Row, type Table } from '../row.js';

const onWorkerd = (name: string, entry: Entry): Row => ({
  name: `workerd: ${name}`,
  unit: 'µs',
  entries: { [OURS]: entry },
});

export const hosts: Table = {
  title: 'Other hosts',
  rows: [
    {
      name: 'Chromium: line of 10 tasks',
      unit: 'µs',
      entries: {
        [OURS]: (defer) => inChromium(OURS, line(10), defer),
        [tokenSimulation.name]: (defer) => inChromium(tokenSimulation.name, line(10), defer),
      },
      target: faster(12, tokenSimulation.name),
    },
    onWorkerd('a request that starts and stores an instance', startAndStore),
    onWorkerd('waking an object with 1 instance', (defer) => waking(1, defer)),
    onWorkerd('waking an object with 1,000 instances', (defer) => waking(1000, defer)),
    {
      name: 'workerd: memory of an isolate with 400 objects',
      unit: 'bytes',
      entries: { [OURS]: (defer) => isolateWith(400, defer) },
      samples: 3,
      target: { of: OURS, bound: 'at most', limit: 110e6 },
    },
  ],
};
