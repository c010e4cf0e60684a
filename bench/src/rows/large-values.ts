// Expressions over large variables.
import { createEngine } from 'bpmn-wasm';
import { check, cpuTime, timed } from '../measure.js';
import { PROCESS, rowByRow, rows } from '../models.js';
import { OURS, type Row, type Sampler, type Table } from '../row.js';

/** So many rows are 9 MB of JSON. */
const MANY_ROWS = 225_000;

async function visiting(count: number, script: string): Promise<Sampler> {
  const engine = await createEngine();
  await engine.deploy(rowByRow(count, script).xml);
  const list = rows(count);
  const variables = { rows: list, bySku: Object.fromEntries(list.map((row) => [row.sku, row])) };
  return timed(async () => (await engine.start(PROCESS, variables).finished).variables['last'] === count - 1);
}

/** `start` returns when the engine first yields. */
async function firstBlock(): Promise<Sampler> {
  const engine = await createEngine();
  await engine.deploy(rowByRow(3000, 'last = rows.at(loopCounter).id').xml);
  const variables = { rows: rows(3000) };
  return () => {
    const before = cpuTime();
    const instance = engine.start(PROCESS, variables);
    const spent = cpuTime() - before;
    check(instance.status === 'active');
    instance.cancel();
    return spent;
  };
}

async function evaluating(expression: string): Promise<Sampler> {
  const engine = await createEngine();
  const variables = { rows: rows(MANY_ROWS) };
  return timed(async () => (await engine.evaluate(expression, variables)) === MANY_ROWS);
}

async function untilOutOfFuel(length: number): Promise<Sampler> {
  const engine = await createEngine();
  const endless = '=some a in 1..10000, b in 1..10000 satisfies text + "y" = ""';
  const variables = { text: 'x'.repeat(length) };
  const ranOut = (error: Error): boolean => error.message.includes('scriptFuel');
  return timed(() => engine.evaluate(endless, variables).then(() => false, ranOut));
}

export const largeValues: Table = {
  title: 'Expressions over large values',
  rows: [
    ...['rows[loopCounter].id', "bySku['a' + loopCounter].id"].map((read): Row => ({
      name: `\`${read}\` in each iteration, 3,000 to 30,000 rows`,
      unit: 'µs',
      entries: { Small: () => visiting(3000, `last = ${read}`), Large: () => visiting(30_000, `last = ${read}`) },
      target: { of: 'Large', over: 'Small', bound: 'at most', limit: 15 },
      samples: 3,
    })),
    {
      name: 'Joining strings in FEEL until the fuel is spent, 1 byte to 4 MB',
      unit: 'µs',
      entries: { Small: () => untilOutOfFuel(1), Large: () => untilOutOfFuel(4e6) },
      target: { of: 'Large', over: 'Small', bound: 'at most', limit: 3 },
      samples: 3,
    },
    {
      name: 'Time until the engine yields, if each iteration copies 3,000 rows',
      unit: 'µs',
      entries: { [OURS]: firstBlock },
    },
    ...['=count(rows)', '=sum(rows.quantity)'].map((expression): Row => ({
      name: `\`${expression}\` on 9 MB`,
      unit: 'µs',
      entries: { [OURS]: () => evaluating(expression) },
      samples: 3,
    })),
  ],
};
