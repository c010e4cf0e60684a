// What listeners, a history and queries cost.
import { createEngine, type Engine } from 'bpmn-wasm';
import { sqliteStore } from 'bpmn-wasm/sqlite';
import { runnerOn } from '../contenders/bpmn-wasm.js';
import type { Maybe } from '../contender.js';
import { batched, repeat, timed } from '../measure.js';
import { line, services } from '../models.js';
import type { Defer, Row, Sampler, Table } from '../row.js';
import { openSqlite } from '../stores/databases.js';

const PAGE = 20;

const APPROVAL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1">
  <process id="approval"><userTask id="approve"><extensionElements>
    <bw:assignment candidateGroups="sales" dueDate="P1D"/>
  </extensionElements></userTask></process>
</definitions>`;

function compared(name: string, limit: number, prepare: (isLoaded: boolean, defer: Defer) => Promise<Sampler>): Row {
  return {
    name,
    unit: 'µs',
    entries: { Without: (defer) => prepare(false, defer), With: (defer) => prepare(true, defer) },
    target: { of: 'With', over: 'Without', bound: 'at most', limit },
  };
}

async function listening(listens: boolean): Promise<Sampler> {
  const model = line(10);
  const engine = await createEngine();
  const runner = await runnerOn(engine, model);
  let completed = 0;
  if (listens) engine.subscribe(({ type }) => void (type === 'element.completed' && completed++));
  return timed(() => {
    completed = 0;
    return runner.run() === true && completed === (listens ? model.completes.length : 0);
  });
}

/** It takes the time that passes, because much of that goes on waiting for the disk. */
async function onFile(history: boolean, defer: Defer): Promise<Sampler> {
  const database = await openSqlite('file', defer);
  const engine = await createEngine({ store: sqliteStore(database), history });
  defer(() => engine.close());
  const runner = await runnerOn(engine, services(10));
  return batched(async (times) => {
    const before = performance.now();
    await repeat(times, () => runner.run());
    return (performance.now() - before) * 1000;
  });
}

/** Each gives a full page, whatever the number of instances. Half of them have ended. */
async function eachFilter(engine: Engine): Promise<boolean> {
  const limit = PAGE;
  const pages: Maybe<{ items: unknown[] }>[] = [
    engine.find({ limit, processId: 'approval' }),
    engine.find({ limit, version: 1 }),
    engine.find({ limit, status: 'terminated' }),
    engine.find({ limit, key: 'oldest' }),
    engine.find({ limit, waitingAt: 'approve' }),
    engine.find({ limit, hasIncident: false }),
    engine.find({ limit, startedBefore: 1 }),
    engine.tasks({ limit, assignee: null }),
    engine.tasks({ limit, candidate: { groups: ['sales'] } }),
    engine.tasks({ limit, dueBefore: 86_400_001 }),
  ];
  for (const page of pages) {
    if ((await page).items.length !== PAGE) return false;
  }
  return true;
}

async function paging(isLarge: boolean, defer: Defer): Promise<Sampler> {
  const database = await openSqlite('memory', defer);
  const engine = await createEngine({ store: sqliteStore(database), history: true, clock: 'manual' });
  defer(() => engine.close());
  await engine.deploy(APPROVAL);
  for (let number = 0; number < (isLarge ? 500_000 : 500); number++) {
    const instance = engine.start('approval', {}, { key: number < 100 ? 'oldest' : number });
    if (number % 2 === 1) instance.cancel();
    if (number % 100 === 99) await engine.advance(1);
  }
  await eachFilter(engine);
  return timed(() => eachFilter(engine), 10);
}

export const history: Table = {
  title: 'Listeners, history and queries',
  rows: [
    compared('A listener on all events, on the line of 10 tasks', 3, listening),
    compared('A history, for 10 asynchronous jobs on an SQLite file, in elapsed time', 2, onFile),
    compared('500,000 instances in place of 500, for a page of 20 with one filter', 1.5, paging),
  ],
};
