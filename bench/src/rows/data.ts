// What large variables, many iterations and many instances cost in memory and in a store.
import { createEngine, type Engine, type Store, type Variables } from 'bpmn-wasm';
import { check, cpuTime } from '../measure.js';
import { calls, gathering, line, parked, PROCESS, type Model } from '../models.js';
import { OURS, type Row, type Table, type Unit } from '../row.js';

class MapStore implements Store {
  readonly records = new Map<string, string>();
  writtenBytes = 0;

  load(): Map<string, string> {
    return this.records;
  }

  write(changes: [string, string | null][]): void {
    for (const [key, text] of changes) {
      this.writtenBytes += key.length + (text?.length ?? 0);
      if (text === null) this.records.delete(key);
      else this.records.set(key, text);
    }
  }
}

async function engineOn(store: Store | undefined, { xml }: Model): Promise<Engine> {
  const engine = await createEngine({ store });
  await engine.deploy(xml);
  return engine;
}

/** About a megabyte of JSON. */
const rows = (): Variables => ({ rows: Array.from({ length: 30_000 }, (_, id) => ({ id, sku: `a${id}`, count: 1 })) });
const fields = (): Variables =>
  Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`field${at}`, `value ${at}`]));

async function memoryOf(count: number, variables: Variables): Promise<number> {
  const engine = await engineOn(undefined, parked());
  for (let at = 0; at < count; at++) engine.start(PROCESS, variables);
  const { memoryBytes } = engine.stats();
  await engine.close();
  return memoryBytes;
}

async function memoryPerKilobyte(count: number, variables: Variables): Promise<number> {
  const added = (await memoryOf(count, variables)) - (await memoryOf(count, {}));
  return (1000 * added) / (count * JSON.stringify(variables).length);
}

async function sharedByCalls(): Promise<{ stored: number; opened: number }> {
  const store = new MapStore();
  const engine = await engineOn(store, calls(180));
  engine.start(PROCESS, rows());
  await engine.close();
  const { instances, memoryBytes } = (await createEngine({ store })).stats();
  check(instances === 181);
  return { stored: store.writtenBytes, opened: memoryBytes };
}

/** Each iteration ends in a write of its own. The snapshot is taken before the last. */
async function oneByOne(
  model: Model,
  count: number,
): Promise<Record<'bytes' | 'time' | 'snapshotBytes' | 'snapshotTime', number>> {
  const store = new MapStore();
  const engine = await engineOn(store, model);
  const open: (() => void)[] = [];
  engine.handle('*', () => new Promise((resolve) => open.push(() => resolve({ result: true }))));
  const start = cpuTime();
  const instance = engine.start(PROCESS, { items: Array.from({ length: count }, (_, at) => at) });
  let [snapshotBytes, snapshotTime] = [0, 0];
  for (let left = count; left > 0; left--) {
    while (open.length === 0) await engine.idle({ handlers: 'ignore' });
    if (left === 1) {
      const before = cpuTime();
      snapshotBytes = JSON.stringify(engine.snapshot()).length;
      snapshotTime = cpuTime() - before;
    }
    open.pop()!();
    await new Promise(setImmediate);
  }
  check((await instance.finished).status === 'completed');
  return { bytes: store.writtenBytes, time: cpuTime() - start - snapshotTime, snapshotBytes, snapshotTime };
}

async function deploying(count: number): Promise<number> {
  const engine = await createEngine({ store: new MapStore() });
  const start = cpuTime();
  for (let at = 0; at < count; at++) {
    await engine.deploy(`${line(1).xml}<!-- ${at} -->`);
    await engine.flush();
  }
  return cpuTime() - start;
}

type Parking = Record<'parkTime' | 'openTime' | 'liveBytes' | 'openedBytes', number>;

async function park(count: number): Promise<Parking> {
  const store = new MapStore();
  const live = await engineOn(store, parked());
  const start = cpuTime();
  for (let at = 1; at <= count; at++) {
    live.start(PROCESS, undefined, { key: at });
    if (at % 1000 === 0) await live.flush();
  }
  const [parkedAt, liveBytes] = [cpuTime(), live.stats().memoryBytes];
  await live.close();
  const opened = await createEngine({ store });
  const [openedAt, { instances, memoryBytes }] = [cpuTime(), opened.stats()];
  check(instances === count);
  await opened.close();
  return { parkTime: parkedAt - start, openTime: openedAt - parkedAt, liveBytes, openedBytes: memoryBytes };
}

const parkings = new Map<number, Promise<Parking>>();

/** A million take long, so three rows share one run. */
function parkOnce(count: number): Promise<Parking> {
  if (!parkings.has(count)) parkings.set(count, park(count));
  return parkings.get(count)!;
}

function size(name: string, sample: () => Promise<number>, limit: number): Row {
  return {
    name,
    unit: 'bytes',
    entries: { [OURS]: () => sample },
    samples: 1,
    target: { of: OURS, bound: 'at most', limit },
  };
}

function tenfold(
  name: string,
  unit: Unit,
  small: number,
  sample: (count: number) => Promise<number>,
  samples = 1,
): Row {
  return {
    name: `${name}, ${small.toLocaleString('en')} to ${(10 * small).toLocaleString('en')}`,
    unit,
    entries: { Small: () => () => sample(small), Large: () => () => sample(10 * small) },
    target: { of: 'Large', over: 'Small', bound: 'at most', limit: 15 },
    samples,
  };
}

function iterations(kind: Parameters<typeof gathering>[0]): Row[] {
  return [
    tenfold(
      `Bytes written by ${kind} iterations`,
      'bytes',
      1000,
      async (count) => (await oneByOne(gathering(kind), count)).bytes,
    ),
    tenfold(
      `Time with a store by ${kind} iterations`,
      'µs',
      1000,
      async (count) => (await oneByOne(gathering(kind), count)).time,
      3,
    ),
  ];
}

export const dataSizes: Table = {
  title: 'Large data',
  rows: [
    size('Memory per kB of variables: a list of 1 MB', () => memoryPerKilobyte(50, rows()), 2000),
    size('Memory per kB of variables: 30 short texts', () => memoryPerKilobyte(50_000, fields()), 2000),
    size('Stored: a list of 1 MB that 180 called instances hold', async () => (await sharedByCalls()).stored, 2e6),
    size('Memory of an engine that opens that store', async () => (await sharedByCalls()).opened, 10e6),
  ],
};

export const dataGrowth: Table = {
  title: 'Growth with a store',
  rows: [
    ...iterations('parallel'),
    ...iterations('sequential'),
    ...iterations('compensable'),
    tenfold(
      'Bytes of a snapshot by compensable iterations',
      'bytes',
      1000,
      async (count) => (await oneByOne(gathering('compensable'), count)).snapshotBytes,
    ),
    tenfold(
      'Time of a snapshot by compensable iterations',
      'µs',
      1000,
      async (count) => (await oneByOne(gathering('compensable'), count)).snapshotTime,
      3,
    ),
    tenfold('Time by stored deploys', 'µs', 1000, deploying, 3),
    tenfold('Time to park instances', 'µs', 100_000, async (count) => (await parkOnce(count)).parkTime),
    tenfold('Time to open parked instances', 'µs', 100_000, async (count) => (await parkOnce(count)).openTime),
  ],
};

export const million: Table = {
  title: 'A million parked instances',
  rows: [
    {
      name: 'Memory of a million',
      unit: 'bytes',
      entries: {
        Live: () => async () => (await parkOnce(1_000_000)).liveBytes,
        Opened: () => async () => (await parkOnce(1_000_000)).openedBytes,
      },
      target: { of: 'Opened', over: 'Live', bound: 'at most', limit: 1 },
      samples: 1,
    },
  ],
};
