// Compiles small programs against the built declarations. Each `@ts-expect-error` marks a line that must be refused.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';

const require = createRequire(import.meta.url);
const root = dirname(require.resolve('bpmn-wasm/package.json'));
const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-types-'));
mkdirSync(join(folder, 'node_modules'));
symlinkSync(root, join(folder, 'node_modules', 'bpmn-wasm'), 'junction');
after(() => rmSync(folder, { recursive: true }));

const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });

function assertCompiles(program) {
  writeFileSync(join(folder, 'program.mts'), program);
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node20'];
  const { status, stdout } = node(require.resolve('typescript/bin/tsc'), ...options, 'program.mts');
  assert.deepEqual([stdout, status], ['', 0]);
}

test('a program that names no models stays valid, and a handler may declare what it reads and returns', () => {
  assertCompiles(`
    import { createEngine, handle, start } from 'bpmn-wasm';
    import type { Engine, EngineOptions, Handler, Job, Message, Signal } from 'bpmn-wasm';
    declare const name: string, event: Message | Signal, job: Job;

    const plain: Handler = async ({ variables }) => (variables.skip ? undefined : { total: variables.n + 1 });
    const handlers: Record<string, Handler> = { plain };
    const options: EngineOptions = { handlers };
    const engine: Engine = await createEngine(options);
    const inferred = await createEngine({ handlers: { a: (job) => ({ n: Object.values(job.variables)[0].n }) } });
    const awaited: Awaited<ReturnType<typeof createEngine>> = inferred;
    for (const one of [engine, inferred, awaited]) {
      one.start(name);
      one.handle(name, plain);
      one.publish(event);
      one.decide(name);
    }
    const wrapped: Engine['handle'] = (type: string, handler: Handler) => engine.handle(type, handler);
    handle(name, () => {});
    start(name);
    plain(job);

    interface Order { amount: number }
    interface Paid { receipt: string }
    const charge: Handler<Order, Paid> = async ({ variables }) => ({ receipt: variables.amount.toFixed() });
    engine.handle('charge', charge);
    engine.handle('charge', (job: Job<Order>) => ({ twice: job.variables.amount * 2 }));
    await createEngine({ handlers: { charge, limited: { handler: charge, concurrency: 1 } } });
    // @ts-expect-error
    const misread: Handler<Order> = ({ variables }) => ({ n: variables.amuont });
    // @ts-expect-error
    const incomplete: Handler<Order, Paid> = () => ({});
    // @ts-expect-error
    engine.handle('charge', () => 'text');

    const partly = await createEngine<{ jobType: 'charge' }>();
    partly.start(name);
    // @ts-expect-error
    partly.handle('chrage', charge);
  `);
});
