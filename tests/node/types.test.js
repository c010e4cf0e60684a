// Compiles small programs against the built declarations. Each `@ts-expect-error` marks a line that must be refused.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';
import { catchMessage, line, service } from './support.js';

const require = createRequire(import.meta.url);
const root = dirname(require.resolve('bpmn-wasm/package.json'));
const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-types-'));
mkdirSync(join(folder, 'node_modules'));
symlinkSync(root, join(folder, 'node_modules', 'bpmn-wasm'), 'junction');
after(() => rmSync(folder, { recursive: true }));

const node = (...args) => spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });

const types = (...args) => node(join(root, require('bpmn-wasm/package.json').bin['bpmn-wasm']), 'types', ...args);

function save(name, content) {
  writeFileSync(join(folder, name), content);
  return name;
}

function assertCompiles(program) {
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node20'];
  const { status, stdout } = node(require.resolve('typescript/bin/tsc'), ...options, save('program.mts', program));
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

const job = (id, type) =>
  `<serviceTask id="${id}"><extensionElements>
    <taskDefinition xmlns="http://camunda.org/schema/zeebe/1.0" type="${type}"/></extensionElements></serviceTask>`;
const alarm = '<intermediateCatchEvent id="alarm"><signalEventDefinition signalRef="s"/></intermediateCatchEvent>';
const order = save('order.bpmn', line('order', job('Task_1', 'charge'), catchMessage('paid')));
const shipping = save(
  'shipping.bpmn',
  line('shipping', service('pack'), alarm).replace(
    '<process',
    '<signal id="s" name="a &quot;b&quot;&#10;\\&#x2028;*/"/><process',
  ),
);
const discount = save(
  'discount.dmn',
  `<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/"><decision id="discount" name="Our discount">
    <literalExpression><text>1</text></literalExpression></decision></definitions>`,
);

test('with the type that the command writes, a misspelt name does not compile', () => {
  const { status, stdout, stderr } = types(order, shipping, discount, '--out', 'models.d.ts');
  assert.deepEqual([status, stdout, stderr], [0, '', '']);
  assert.equal(types(discount, shipping, order).stdout, readFileSync(join(folder, 'models.d.ts'), 'utf8'));
  const misspelt = [
    "engine.start('odrer')",
    "engine.instances({ processId: 'odrer' })",
    "engine.handle('chrage', work)",
    "engine.handle('paid', work)",
    "engine.publish({ message: 'piad' })",
    "engine.publish({ signal: 'paid' })",
    "engine.decide('order')",
    'createEngine<Models>({ handlers: { charge: work, pakc: work } })',
  ];
  assertCompiles(String.raw`
    import { createEngine, type Engine } from 'bpmn-wasm';
    import type { Models } from './models.js';
    const work = () => {};
    const engine = await createEngine<Models>({ handlers: { charge: (job) => ({ id: job.id }), '*': work } });
    const plain: Engine = engine;
    engine.start('order');
    engine.instances({ processId: 'shipping' });
    engine.handle('pack', work);
    engine.handle('Task_1', work);
    engine.publish({ message: 'paid' });
    engine.publish({ signal: 'a "b"\n\\\u2028*/' });
    engine.decide('discount');
    engine.decide('Our discount');
    ${misspelt.map((call) => `// @ts-expect-error\n${call};`).join('\n')}
  `);
});

test('a computed name is warned of, and leaves only its own kind unchecked', () => {
  const { status, stderr } = types(save('any.bpmn', line('p', job('send', '=channel'))), '--out', 'any.d.ts');
  assert.match(stderr, /^any\.bpmn:\d+:\d+: warning COMPUTED_NAME: .* \[send\]\n$/);
  assert.equal(status, 0);
  assertCompiles(`
    import { createEngine } from 'bpmn-wasm';
    import type { Models } from './any.js';
    const engine = await createEngine<Models>({ handlers: { mail() {} } });
    engine.handle('sms', () => {});
    // @ts-expect-error
    engine.publish({ message: 'any' });
    // @ts-expect-error
    createEngine<Omit<Models, 'jobType'> & { jobType: 'mail' }>({ handlers: { sms() {} } });
  `);
});

test('nothing is overwritten if a model has errors, or if --out names a model', () => {
  const kept = save('kept.ts', 'kept');
  const refused = types(order, save('broken.bpmn', '<definitions'), '--out', kept);
  assert.match(refused.stderr, /^broken\.bpmn:1:\d+: error /);
  assert.deepEqual([refused.status, readFileSync(join(folder, kept), 'utf8')], [1, 'kept']);
  for (const args of [[], ['--out', shipping, order], [order, '--out', 'missing/models.ts']]) {
    assert.equal(types(...args).status, 2);
  }
});

test('the examples of the manual compile', () => {
  assert.equal(types(require.resolve('bpmn-wasm/examples/order.bpmn'), '--out', 'models.d.ts').status, 0);
  const page = readFileSync(new URL('../../docs/typescript.md', import.meta.url), 'utf8');
  const examples = [...page.matchAll(/^```ts$(.*?)^```$/gms)].map(([, example]) => example);
  assert.equal(examples.length, 2);
  assertCompiles(examples.join('\n'));
});
