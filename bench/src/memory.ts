// Shows whether memory stays flat over many engines and many instances. It needs --expose-gc.
import { setTimeout as sleep } from 'node:timers/promises';
import { createEngine, type Engine, type EngineOptions, type Store } from 'bpmn-wasm';

/** A script, a condition, a job with a timer on it, and a message with a key of its own. */
const MODEL = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" targetNamespace="urn:bench">
  <process id="order" isExecutable="true">
    <startEvent id="start"/>
    <scriptTask id="price"><script>total = quantity * 40;</script></scriptTask>
    <serviceTask id="invoice"/>
    <boundaryEvent id="late" attachedToRef="invoice">
      <timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition>
    </boundaryEvent>
    <intermediateCatchEvent id="payment"><messageEventDefinition/></intermediateCatchEvent>
    <sequenceFlow id="toPrice" sourceRef="start" targetRef="price"/>
    <sequenceFlow id="toInvoice" sourceRef="price" targetRef="invoice">
      <conditionExpression>total > 0</conditionExpression>
    </sequenceFlow>
    <sequenceFlow id="toPayment" sourceRef="invoice" targetRef="payment"/>
  </process>
</definitions>`;
const STAGES = 5;
const MEGABYTE = 1e6;

interface Scenario {
  name: string;
  count: number;
  /** Gives the work to repeat. */
  prepare(): Promise<(number: number) => Promise<void>>;
}

async function openEngine(options?: EngineOptions): Promise<Engine> {
  const engine = await createEngine({ ...options, handlers: { invoice: () => Promise.resolve({ invoiced: true }) } });
  engine.subscribe(() => {});
  await engine.deploy(MODEL);
  return engine;
}

async function runOrder(engine: Engine, number: number): Promise<void> {
  const key = `order-${number}`;
  const order = engine.start('order', { quantity: number }, { key });
  engine.publish({ message: 'payment', key });
  const { variables } = await order.finished;
  if (variables.total !== number * 40 || !variables.invoiced) throw new Error(`${key} went wrong`);
}

function mapStore(): Store {
  const records = new Map<string, string>();
  return {
    load: () => records,
    write: (changes) =>
      changes.forEach(([key, value]) => (value === null ? records.delete(key) : records.set(key, value))),
  };
}

function engines(name: string, end: (engine: Engine) => unknown): Scenario {
  const work = async (number: number): Promise<void> => {
    const engine = await openEngine();
    await runOrder(engine, number);
    await end(engine);
  };
  return { name, count: 10_000, prepare: () => Promise.resolve(work) };
}

function instances(name: string, options?: EngineOptions): Scenario {
  return {
    name,
    count: 1_000_000,
    prepare: () => openEngine(options).then((engine) => (number) => runOrder(engine, number)),
  };
}

const scenarios = [
  engines('Engines, closed', (engine) => engine.close()),
  engines('Engines, dropped', () => {}),
  instances('Instances'),
  instances('Instances, with a store', { store: mapStore() }),
];

async function usage(): Promise<string> {
  if (!globalThis.gc) throw new Error('run this with --expose-gc');
  // Finalisers run between collections, and a WebAssembly memory is released later still.
  for (let round = 0; round < 3; round++) {
    globalThis.gc();
    await sleep(50);
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  return [heapUsed, external, rss].map((bytes) => (bytes / MEGABYTE).toFixed(1).padStart(12)).join('');
}

const filter = (process.argv[2] ?? '').toLowerCase();
console.log(`MB after garbage collection, Node ${process.version}. External memory includes WebAssembly's.`);

for (const scenario of scenarios.filter(({ name }) => name.toLowerCase().includes(filter))) {
  console.log(
    `\n${scenario.name}\n${['after', 'heap', 'external', 'resident'].map((title) => title.padStart(12)).join('')}`,
  );
  const work = await scenario.prepare();
  for (let number = 1; number <= scenario.count; number++) {
    await work(number);
    if (number % (scenario.count / STAGES) === 0) console.log(`${String(number).padStart(12)}${await usage()}`);
  }
}
