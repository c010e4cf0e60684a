// Two server processes share one store. While clients place orders, each in turn is drained or killed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { createEngine } from 'bpmn-wasm';
import { openDatabase, OUTCOMES } from './handover/database.js';
import { needsPostgres, Postgres } from './postgres.js';
import { until } from './servers.js';

const HANDOVERS = Number(process.env.HANDOVERS ?? 20);
const CLIENTS = Number(process.env.CLIENTS ?? 4);
const SERVER = fileURLToPath(new URL('handover/server.js', import.meta.url));

/** Keeps two processes alive, as an orchestrator would. Each is described by what it has printed. */
class Pair {
  all = [];
  #isStopping = false;

  constructor(address) {
    this.#spawn(address);
    this.#spawn(address);
  }

  get owner() {
    return this.all.find(({ port, hasEnded }) => port && !hasEnded);
  }

  get standby() {
    return this.all.find(({ isWaiting, port, hasEnded }) => isWaiting && !port && !hasEnded);
  }

  async stop() {
    this.#isStopping = true;
    for (const { child } of this.all) child.kill('SIGKILL');
    await Promise.all(this.all.map(({ ended }) => ended));
  }

  #spawn(address) {
    const child = spawn(process.execPath, [SERVER, address], { stdio: ['pipe', 'pipe', 'inherit'] });
    const server = { child, jobs: [], events: [] };
    this.all.push(server);
    createInterface({ input: child.stdout }).on('line', (line) => {
      const { job, event, ...news } = JSON.parse(line);
      if (job) server.jobs.push(job);
      if (event) server.events.push(event);
      if (job || event || news.port) server.ownedAt ??= performance.now();
      Object.assign(server, news);
    });
    server.ended = once(child, 'close').then(() => {
      server.hasEnded = true;
      if (!this.#isStopping) this.#spawn(address);
    });
  }
}

/** Each client repeats an order until it is acknowledged, and then goes on to the next. */
function startClients(pair) {
  const acknowledged = [];
  let isOver = false;
  const send = async (id) => {
    const port = pair.owner?.port;
    const response = port && (await fetch(`http://127.0.0.1:${port}/${id}`, { method: 'PUT' }).catch(() => {}));
    return response?.ok;
  };
  const clients = Array.from({ length: CLIENTS }, async (_, client) => {
    for (let number = 0; !isOver; number++) {
      const id = `order-${client}-${number}`;
      await until(`${id} is acknowledged`, () => send(id));
      acknowledged.push(id);
      await sleep(20);
    }
  });
  return { acknowledged, stop: () => ((isOver = true), Promise.all(clients)) };
}

/** Each owner goes on from the last write, so what the one before heard beyond that has not happened. */
async function checkHistories(address, owners, ids) {
  let happened = [];
  for (const { events } of owners) {
    if (events.length > 0) happened = [...happened.filter(({ seq }) => seq < events[0].seq), ...events];
  }
  const database = openDatabase(address, []);
  const engine = await createEngine({ store: database.store, history: true });
  for (const id of ids) {
    const { status, events } = await engine.inspect(id);
    assert.deepEqual([status, events], ['completed', happened.filter(({ instanceId }) => instanceId === id)]);
  }
  assert.deepEqual((await engine.find({ limit: 10_000 })).items.length, Math.min(ids.length, 10_000));
  await engine.close();
  await database.end();
}

/** `around` gets the number of a handover and a function that begins it. */
async function handOver(t, { address, outcomes, around }) {
  const pair = new Pair(address);
  const clients = startClients(pair);
  t.after(() => clients.stop().finally(() => pair.stop()));

  for (let number = 0; number < HANDOVERS; number++) {
    const before = clients.acknowledged.length;
    const isUnderLoad = () => clients.acknowledged.length > before + 5 * CLIENTS && pair.owner?.jobs.length > 0;
    const owner = await until('one works and one waits', () => pair.standby && isUnderLoad() && pair.owner);
    await around(number, () => owner.child.kill(number % 2 ? 'SIGKILL' : 'SIGTERM'));
    await owner.ended;
  }
  await clients.stop();
  await until(
    'all have ended',
    async () => new Set((await outcomes()).map(({ id }) => id)).size >= clients.acknowledged.length,
  );
  await pair.stop();

  const rows = await outcomes();
  assert.deepEqual(rows.map(({ id }) => id).sort(), clients.acknowledged.toSorted());

  const owners = pair.all.filter(({ ownedAt }) => ownedAt).sort((one, other) => one.ownedAt - other.ownedAt);
  await checkHistories(address, owners, clients.acknowledged);
  const results = new Map(rows.map(({ id, variables }) => [id, JSON.parse(variables)]));
  const lastRuns = new Map();
  let repeats = 0;
  for (const owner of owners) {
    for (const { id, type, instanceId } of owner.jobs) {
      assert.equal(id, results.get(instanceId)[type], 'a job keeps its id');
      const last = lastRuns.get(id);
      assert.ok(!last || (last !== owner && !last.drained), `${type} of ${instanceId} was repeated without a crash`);
      if (last) repeats++;
      lastRuns.set(id, owner);
    }
  }
  assert.equal(lastRuns.size, 2 * rows.length);
  assert.ok(repeats > 0, 'the kills cut some jobs short');

  const drains = owners.flatMap(({ drained }) => drained ?? []);
  assert.deepEqual(
    drains.flatMap(({ unfinishedJobs }) => unfinishedJobs),
    [],
  );
  assert.ok(
    drains.some(({ runningAtDrain }) => runningAtDrain > 0),
    'the drains had jobs to wait for',
  );

  // On a machine so slow that a holder misses its lease of a second, that one stops as if it had been killed.
  const errors = owners.flatMap(({ error }) => error ?? []);
  assert.deepEqual(
    errors.filter((error) => !/no longer holds its lock|another engine has written/.test(error)),
    [],
  );
  assert.ok(drains.length + errors.length >= HANDOVERS / 2);
  t.diagnostic(
    `${rows.length} orders, ${drains.length} drains, ${errors.length} missed leases, ${repeats} jobs repeated after a crash`,
  );
}

// Much of the time goes on waiting for leases.
describe(
  `over ${HANDOVERS} handovers each order ends once, its history has each event once, and no job repeats across a drain`,
  { concurrency: true },
  () => {
    test('on SQLite', async (t) => {
      const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-handover-'));
      process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
      const address = join(folder, 'orders.sqlite');
      const database = new Database(address).exec(`PRAGMA journal_mode = WAL; ${OUTCOMES}`);
      const outcomes = () => database.prepare('SELECT * FROM outcomes').all();
      await handOver(t, { address, outcomes, around: (_, begin) => begin() });
      database.close();
    });

    test('on PostgreSQL, which restarts before some handovers and during others', needsPostgres, async (t) => {
      const server = await Postgres.create();
      await server.run(OUTCOMES);
      const around = async (number, begin) => {
        // Of every twenty, one drain and one kill come right after a restart, and one of each while the server is down.
        const restart = { 2: 'fast', 5: 'immediate', 12: 'immediate', 15: 'fast' }[number % 20];
        if (!restart) return begin();
        await server.stop(restart);
        if (number % 20 > 10) begin();
        await server.start();
        if (number % 20 < 10) begin();
      };
      const outcomes = () => server.run('TABLE outcomes');
      await handOver(t, { address: server.url(), outcomes, around }).finally(() => t.after(() => server.stop()));
    });
  },
);
