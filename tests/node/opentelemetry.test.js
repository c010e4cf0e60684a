import assert from 'node:assert/strict';
import { test } from 'node:test';
import { context, SpanStatusCode, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { createEngine } from 'bpmn-wasm';
import { openTelemetry } from 'bpmn-wasm/opentelemetry';

context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function sdk(options) {
  const [exporter, reader] = [new InMemorySpanExporter(), new Reader()];
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)], ...options });
  const spans = () => exporter.getFinishedSpans();
  const pathOf = (span) => {
    const parent = spans().find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
    return parent ? `${pathOf(parent)} > ${span.name}` : span.name;
  };
  return {
    telemetry: openTelemetry({ tracerProvider, meterProvider: new MeterProvider({ readers: [reader] }) }),
    tracer: tracerProvider.getTracer('test'),
    spans,
    span: (name) => spans().find((span) => span.name === name),
    paths: () => spans().map(pathOf).sort(),
    outcomes: () => spans().map(({ name, attributes }) => `${name}: ${attributes['bpmn.outcome']}`),
    /** By name, the value or count of each series. */
    async metrics() {
      const [{ metrics }] = (await reader.collect()).resourceMetrics.scopeMetrics;
      return Object.fromEntries(metrics.map(({ descriptor, dataPoints }) => [descriptor.name, dataPoints]));
    },
  };
}

const model = (body, more = '') =>
  `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bw="urn:bpmn-wasm:1"><process id="p">${body}</process>${more}</definitions>`;
const ASK_THEN_WORK = model(
  '<userTask id="ask"/><sequenceFlow id="f" sourceRef="ask" targetRef="work"/><serviceTask id="work"/>',
);

function storeIn(records) {
  return {
    load: () => [...records],
    write(changes) {
      for (const [key, value] of changes) {
        if (value === null) records.delete(key);
        else records.set(key, value);
      }
    },
  };
}
const tracesIn = (records) => [...records.keys()].filter((key) => key.startsWith('trace/'));

async function open(xml, options) {
  const engine = await createEngine({ clock: 'manual', onError: assert.ifError, ...options });
  await engine.deploy(xml);
  return engine;
}

test('after a migration, the spans that begin have the new version', async () => {
  const { telemetry, span } = sdk();
  const engine = await open(ASK_THEN_WORK, { telemetry, handlers: { work() {} } });
  const { id } = engine.start('p');
  await engine.deploy(ASK_THEN_WORK.replaceAll('"ask"', '"query"'));
  await engine.migrate([id], { map: { ask: 'query' } });
  engine.complete(engine.waiting()[0].id);
  const versionOf = (name) => span(name).attributes['bpmn.process.version'];
  assert.deepEqual(['userTask ask', 'serviceTask work'].map(versionOf), [1, 2]);
  assert.equal(span('process p').events[0].name, 'migrated');
  await engine.close();
});

test("spans nest from the caller's, through iterations and a call, to those of a handler", async () => {
  const { telemetry, tracer, paths, spans } = sdk();
  const work = async () => {
    await new Promise(setImmediate);
    tracer.startSpan('query').end();
  };
  const loop =
    '<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>';
  const xml = model(
    `<subProcess id="sub" name="Each&#10;item">${loop}<callActivity id="call" calledElement="q"/></subProcess>`,
    '<process id="q"><serviceTask id="work"/></process>',
  );
  const engine = await open(xml, { telemetry, handlers: { work } });
  await tracer.startActiveSpan('request', (span) =>
    engine.start('p', { card: 'secret' }).finished.then(() => span.end()),
  );

  const whole =
    'request > process p > iterations Each item > subProcess Each item > callActivity call > process q > serviceTask work > job work > query'.split(
      ' > ',
    );
  const expected = whole.flatMap((_, at) => Array(at < 3 ? 1 : 2).fill(whole.slice(0, at + 1).join(' > ')));
  assert.deepEqual(paths(), expected.sort());
  assert.equal(new Set(spans().map((span) => span.parentSpanContext?.spanId)).size, 14);
  assert.doesNotMatch(JSON.stringify(spans().map(({ attributes }) => attributes)), /secret/);
});

test('an instance that a timer starts is not in the trace of whoever moved the clock', async () => {
  const { telemetry, tracer, span } = sdk();
  const timer = '<timerEventDefinition><timeDuration>PT1S</timeDuration></timerEventDefinition>';
  const engine = await open(model(`<startEvent id="s">${timer}</startEvent>`), { telemetry });
  await tracer.startActiveSpan('request', () => engine.advance('PT1S'));
  assert.equal(span('process p').parentSpanContext, undefined);
});

for (const ending of ['close', 'crash']) {
  test(`a trace goes on after a ${ending}, and its record goes with its instance`, async () => {
    const [records, first, second] = [new Map(), sdk(), sdk()];
    let engine = await open(ASK_THEN_WORK, { telemetry: first.telemetry, store: storeIn(records) });
    const request = first.tracer.startSpan('request');
    context.with(trace.setSpan(context.active(), request), () => engine.start('p', {}, { id: 'one' }));
    await engine.advance('PT1H');
    assert.deepEqual(tracesIn(records), ['trace/one']);
    if (ending === 'close') {
      await engine.close();
      assert.deepEqual(first.outcomes(), ['userTask ask: interrupted', 'process p: interrupted']);
    }

    engine = await open(ASK_THEN_WORK, {
      telemetry: second.telemetry,
      store: storeIn(records),
      handlers: { work() {} },
    });
    await engine.advance('PT1H');
    engine.complete(engine.waiting()[0].id);
    await engine.idle();
    assert.deepEqual(second.paths(), [
      'process p',
      'process p > serviceTask work',
      'process p > serviceTask work > job work',
      'process p > userTask ask',
    ]);
    for (const span of second.spans()) assert.equal(span.spanContext().traceId, request.spanContext().traceId);
    assert.equal(second.span('userTask ask').attributes['bpmn.resumed'], true);
    if (ending === 'close') {
      assert.equal(second.span('process p').parentSpanContext.spanId, first.span('process p').spanContext().spanId);
    }
    assert.equal((await second.metrics())['bpmn.instance.duration'][0].value.sum, 7200);
    assert.deepEqual(tracesIn(records), []);
  });
}

test('telemetry can be turned on and off for a store that has instances', async () => {
  const [records, { telemetry, outcomes }] = [new Map(), sdk()];
  let engine = await open(ASK_THEN_WORK, { store: storeIn(records) });
  engine.start('p', {}, { id: 'one' });
  await engine.close();

  engine = await open(ASK_THEN_WORK, { store: storeIn(records), telemetry });
  engine.complete(engine.waiting()[0].id);
  await engine.close();
  assert.deepEqual([outcomes()[0], tracesIn(records)], ['userTask ask: completed', ['trace/one']]);

  await (await createEngine({ clock: 'manual', store: storeIn(records) })).close();
  assert.deepEqual(tracesIn(records), ['trace/one'], 'an engine that only reads writes nothing');
  engine = await open(ASK_THEN_WORK, { store: storeIn(records) });
  engine.complete(engine.waiting()[0].id);
  await engine.close();
  assert.deepEqual(tracesIn(records), []);
});

test('failed attempts, a timeout and an incident are errors, and are counted', async () => {
  const { telemetry, spans, metrics, span } = sdk();
  const handler = ({ attempt }) => (attempt === 1 ? Promise.reject(new TypeError('no')) : new Promise(() => {}));
  const options = {
    telemetry,
    onFault: 'incident',
    store: storeIn(new Map()),
    handlers: { work: { handler, timeout: 'PT1M' } },
  };
  const engine = await open(model('<serviceTask id="work" bw:retries="2"/>'), options);
  const instance = engine.start('p');
  await engine.idle();
  await engine.advance('PT2S', { handlers: 'ignore' });
  assert.equal((await metrics())['bpmn.job.running'][0].value, 1);
  await engine.advance('PT1H', { handlers: 'ignore' });

  assert.deepEqual(
    spans().map(({ name, status, attributes }) => [name, status.code, attributes['error.type']]),
    [
      ['job work', SpanStatusCode.ERROR, 'TypeError'],
      ['job work', SpanStatusCode.ERROR, 'JOB_TIMED_OUT'],
      ['incident', SpanStatusCode.ERROR, 'JOB_FAILED'],
    ],
  );
  assert.match(span('job work').events[0].attributes['exception.stacktrace'], /opentelemetry\.test\.js/);
  const values = async (...names) => {
    const all = await metrics();
    return names.map((name) => all[`bpmn.${name}`].map(({ value }) => value.count ?? value).join());
  };
  assert.deepEqual(await values('job.running', 'job.failed', 'job.duration', 'incident.raised'), [
    '0',
    '1,1',
    '2',
    '1',
  ]);
  assert.deepEqual(await values('instance.started', 'instance.active', 'incident.open'), ['1', '1', '1']);
  instance.cancel();
  assert.deepEqual(await values('instance.duration', 'instance.active', 'incident.open'), ['1', '0', '0']);
  const activity = span('serviceTask work').spanContext().spanId;
  assert.deepEqual(
    spans()
      .slice(0, 3)
      .map((one) => one.parentSpanContext.spanId),
    [activity, activity, activity],
  );
});

test('the metrics count each write and its records, and tell a failed one', async () => {
  const { telemetry, metrics } = sdk();
  const sizes = [];
  let isBroken = false;
  const write = (changes) => void (isBroken ? assert.fail('full') : sizes.push(changes.length));
  const engine = await open(ASK_THEN_WORK, { telemetry, store: { load: () => [], write }, onError() {} });
  engine.start('p');
  await engine.flush();
  isBroken = true;
  engine.start('p');
  await assert.rejects(engine.flush(), { code: 'STORE_FAILED' });
  const all = await metrics();
  const writes = all['bpmn.store.write.duration'].map(({ attributes, value }) => [
    attributes['error.type'],
    value.count,
  ]);
  assert.deepEqual(writes, [
    [undefined, sizes.length],
    ['STORE_FAILED', 1],
  ]);
  assert.equal(
    all['bpmn.store.write.records'][0].value,
    sizes.reduce((sum, size) => sum + size),
  );
});

test('a failure, a cancellation and a restore each end the spans that are open', async () => {
  const { telemetry, outcomes, spans } = sdk();
  const engine = await open(model('<serviceTask id="work"/>'), {
    telemetry,
    handlers: { work: () => new Promise(() => {}) },
  });
  const empty = engine.snapshot();
  engine.start('p').cancel();
  assert.deepEqual(outcomes(), ['job work: cancelled', 'serviceTask work: cancelled', 'process p: terminated']);
  engine.fail(engine.start('p').waiting()[0].id, new Error('no'));
  assert.deepEqual(outcomes().slice(3), ['job work: failed', 'serviceTask work: cancelled', 'process p: failed']);
  assert.equal(spans()[5].attributes['error.type'], 'JOB_FAILED');
  engine.start('p');
  await engine.restore(empty);
  assert.deepEqual(outcomes().slice(6), [
    'job work: interrupted',
    'serviceTask work: interrupted',
    'process p: interrupted',
  ]);
});

test('a sampler that throws goes to onError, and the process runs', async () => {
  const { telemetry } = sdk({ sampler: { shouldSample: () => assert.fail('broken') } });
  const errors = new Set();
  const options = {
    telemetry,
    handlers: { work: () => ({ done: true }) },
    onError: ({ message }) => errors.add(message),
  };
  const engine = await open(model('<serviceTask id="work"/>'), options);
  assert.deepEqual([engine.start('p').variables, [...errors]], [{ done: true }, ['broken']]);
});

test("without an SDK nothing is stored, and a thenable's work is done once", async () => {
  const records = new Map();
  let calls = 0;
  const work = () => ({ then: (resolve) => resolve({ calls: ++calls }) });
  const engine = await open(ASK_THEN_WORK, { telemetry: openTelemetry(), store: storeIn(records), handlers: { work } });
  const instance = engine.start('p');
  await engine.flush();
  assert.deepEqual(tracesIn(records), []);
  engine.complete(instance.waiting()[0].id);
  await instance.finished;
  assert.equal(calls, 1);
});

test('wrong options are refused by name', async () => {
  assert.throws(() => openTelemetry({ tracer: {} }), { code: 'INVALID_ARGUMENT', message: /tracer/ });
  assert.throws(() => openTelemetry({ meterProvider: {} }), { code: 'INVALID_ARGUMENT', message: /meterProvider/ });
  await assert.rejects(createEngine({ telemetry: openTelemetry }), { code: 'INVALID_ARGUMENT', message: /telemetry/ });
});
