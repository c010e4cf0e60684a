import type { Maybe } from './contender.js';
import type { Cell, Result, Row, Sampler } from './row.js';

const MOST_SAMPLES = 11;
const SAMPLE_MICROSECONDS = 40_000;
const WARM_UP_MICROSECONDS = 400_000;

/** A slow entry takes fewer samples, so that the run stays short. */
const isDone = ({ samples }: Cell, microseconds: number): boolean => microseconds > (samples.length < 3 ? 8e6 : 2e6);

/** Entries take turns, sample by sample, so that a change in the machine's speed hits all alike. */
export async function measure(row: Row): Promise<Result> {
  // Or else this row would pay for the garbage of the last.
  gc!();
  const cleanUps: (() => unknown)[] = [];
  const turns = Object.entries(row.entries).map(([column, prepare]) => {
    const cell: Cell = { samples: [] };
    return { column, prepare, cell, spent: 0, sampler: undefined as Sampler | undefined };
  });
  for (let round = 0; round < (row.samples ?? MOST_SAMPLES); round++) {
    for (const turn of turns) {
      if (turn.cell.failure !== undefined || isDone(turn.cell, turn.spent)) continue;
      try {
        const before = cpuTime();
        turn.sampler ??= await unlessStalled(turn.prepare((cleanUp) => cleanUps.unshift(cleanUp)));
        turn.cell.samples.push(await unlessStalled(turn.sampler()));
        turn.spent += cpuTime() - before;
      } catch (error) {
        turn.cell.failure = (error instanceof Error ? error.message : String(error)).split('\n')[0];
      }
    }
  }
  for (const cleanUp of cleanUps) await cleanUp();
  return { row, cells: Object.fromEntries(turns.map(({ column, cell }) => [column, cell])) };
}

/** In microseconds. It includes the threads that collect garbage and compile. */
export function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

export function check(holds: boolean, failure = 'wrong result'): void {
  if (!holds) throw new Error(failure);
}

/** Every call must answer true. One that answers at once is not made to wait for a microtask. */
export async function repeat(times: number, action: (at: number) => Maybe<boolean>): Promise<void> {
  for (let at = 0; at < times; at++) {
    const answer = action(at);
    check(typeof answer === 'boolean' ? answer : await answer);
  }
}

/** Samples the CPU time of an action, divided by the `units` of work in it. */
export function timed(action: () => Maybe<boolean>, units = 1): Promise<Sampler> {
  return batched(async (times) => {
    const before = cpuTime();
    await repeat(times, action);
    return (cpuTime() - before) / units;
  }, units);
}

/** Warms up, and finds a batch that is long enough to time. `cost` gives the time of a batch, divided by `units`. */
export async function batched(cost: (times: number) => Promise<number>, units = 1): Promise<Sampler> {
  let times = 1;
  const warm: number[] = [];
  for (let spent = 0; warm.length === 0;) {
    const batch = await cost(times);
    spent += batch * units;
    if (batch * units < SAMPLE_MICROSECONDS) times *= 2;
    else if (spent >= WARM_UP_MICROSECONDS) warm.push(batch);
  }
  // The last batch counts as the first sample, because one batch of a slow peer takes many seconds.
  return async () => (warm.pop() ?? (await cost(times))) / times;
}

/** What is live on the JavaScript heap. */
export function heapBytes(): number {
  gc!();
  gc!();
  return process.memoryUsage().heapUsed;
}

/** Node would otherwise exit without a word when a peer's promise can no longer settle. */
function unlessStalled<T>(work: Maybe<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stall = (): void => void setImmediate(reject, new Error('never ends'));
    process.once('beforeExit', stall);
    void Promise.resolve(work)
      .finally(() => process.off('beforeExit', stall))
      .then(resolve, reject);
  });
}
