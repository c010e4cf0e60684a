// How many stored instances end in a second, beside plain code that makes the same commits.
import { createEngine, type Store, type Variables } from 'bpmn-wasm';
import { postgresStore } from 'bpmn-wasm/postgres';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { BY_HAND } from '../contenders/by-hand.js';
import { batched, repeat } from '../measure.js';
import { ORDER, PROCESS, services } from '../models.js';
import { OURS, type Defer, type Entry, type Row, type Sampler, type Table } from '../row.js';
import { postgresCommit, sharing, sqliteCommit, type Commit } from '../stores/by-hand.js';
import { openPostgres, openSqlite } from '../stores/databases.js';

const AT_ONCE = 64;
const TASKS = 10;
/** One before each task, and one at the end. The engine makes one more whenever it yields to the event loop. */
const COMMITS = TASKS + 1;

/** Runs one instance, and gives its last variables. */
type Run = () => Promise<Variables>;

const task = (variables: Variables): Promise<Variables> => Promise.resolve({ done: (variables.done as number) + 1 });

/** It takes the time that passes, because much of that goes on waiting for the disk or the server. */
async function rate(run: Run, commitsSoFar: () => number): Promise<Sampler> {
  async function wave(): Promise<boolean> {
    const before = commitsSoFar();
    const results = await Promise.all(Array.from({ length: AT_ONCE }, run));
    return results.every(({ done }) => done === TASKS) && commitsSoFar() - before >= COMMITS;
  }
  const microseconds = await batched(async (times) => {
    const before = performance.now();
    await repeat(times, wave);
    return (performance.now() - before) * 1000;
  });
  return async () => (AT_ONCE * 1e6) / (await microseconds());
}

async function onEngine(store: Store, defer: Defer): Promise<Sampler> {
  let commits = 0;
  const write: Store['write'] = (...args) => {
    commits++;
    return store.write(...args);
  };
  const engine = await createEngine({ store: { ...store, write } });
  defer(() => engine.close());
  engine.handle('*', ({ variables }) => task(variables));
  await engine.deploy(services(TASKS).xml);
  await engine.flush();
  const run: Run = async () => (await engine.start(PROCESS, { ...ORDER, done: 0 }).finished).variables;
  return rate(run, () => commits);
}

function byHand(commit: Commit): Promise<Sampler> {
  let commits = 0;
  let started = 0;
  const save = sharing((rows) => {
    commits++;
    return commit(rows);
  });
  const run: Run = async () => {
    const id = `order-${started++}`;
    const variables = { ...ORDER, done: 0 };
    for (let step = 0; step < TASKS; step++) {
      await save(id, JSON.stringify({ step, variables }));
      Object.assign(variables, await task(variables));
    }
    await save(id, null);
    return variables;
  };
  return rate(run, () => commits);
}

function beside(name: string, ours: Entry, plain: Entry): Row {
  return {
    name: `Stored on ${name}, ${AT_ONCE} at once`,
    unit: 'a second',
    entries: { [OURS]: ours, [BY_HAND]: plain },
    target: { of: OURS, over: BY_HAND, bound: 'at least', limit: 0.5, suffix: ' the rate by hand' },
  };
}

export const stored: Table = {
  title: 'Instances of 10 service tasks',
  rows: [
    beside(
      'SQLite',
      async (defer) => onEngine(sqliteStore(await openSqlite('file', defer)), defer),
      async (defer) => byHand(sqliteCommit(await openSqlite('file', defer))),
    ),
    beside(
      'PostgreSQL',
      async (defer) => onEngine(postgresStore(await openPostgres(defer)), defer),
      async (defer) => byHand(await postgresCommit(await openPostgres(defer))),
    ),
  ],
};
