// The instruments, and the gauges that are read from the core when they are collected.
import type { Attributes, BatchObservableResult, Counter, Histogram, Meter, UpDownCounter } from '@opentelemetry/api';
import type { Link } from '../link.js';
import type { DeployedVersion } from '../types/queries.js';
import type { Stats } from '../types/values.js';

/** In seconds. The SDK's own are for milliseconds. */
const SHORT = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];
const LONG = [0.1, 1, 10, 60, 600, 3600, 4 * 3600, 86_400, 3 * 86_400, 7 * 86_400, 30 * 86_400, 90 * 86_400];

export class Instruments {
  readonly instancesStarted: Counter;
  readonly instanceDuration: Histogram;
  readonly jobsRunning: UpDownCounter;
  readonly jobDuration: Histogram;
  readonly jobsFailed: Counter;
  readonly incidentsRaised: Counter;
  readonly writeDuration: Histogram;
  readonly recordsWritten: Counter;

  constructor(meter: Meter) {
    const counter = (name: string, unit: string, description: string): Counter =>
      meter.createCounter(name, { unit, description });
    const duration = (name: string, explicitBucketBoundaries: number[], description: string): Histogram =>
      meter.createHistogram(name, { unit: 's', description, advice: { explicitBucketBoundaries } });

    this.instancesStarted = counter('bpmn.instance.started', '{instance}', 'Instances that started');
    this.instanceDuration = duration('bpmn.instance.duration', LONG, 'From the start of an instance to its end');
    this.jobsRunning = meter.createUpDownCounter('bpmn.job.running', {
      unit: '{job}',
      description: 'Handlers at work',
    });
    this.jobDuration = duration('bpmn.job.duration', SHORT, 'One call of a handler');
    this.jobsFailed = counter('bpmn.job.failed', '{attempt}', 'Attempts that failed');
    this.incidentsRaised = counter('bpmn.incident.raised', '{incident}', 'Incidents that were raised');
    this.writeDuration = duration('bpmn.store.write.duration', SHORT, 'One write to the store');
    this.recordsWritten = counter('bpmn.store.write.records', '{record}', 'Records that were written or deleted');
  }
}

export interface Gauged {
  link: Link;
  attributes: Attributes;
  processOf(instanceId: string): string | undefined;
}

/** Gives a function that ends the observing, so that the meter does not keep a closed engine alive. */
export function observeGauges(meter: Meter, engine: Gauged): () => void {
  const { link, attributes } = engine;
  const gauges = {
    instances: meter.createObservableGauge('bpmn.instance.active', {
      unit: '{instance}',
      description: 'Live instances',
    }),
    incidents: meter.createObservableGauge('bpmn.incident.open', { unit: '{incident}', description: 'Open incidents' }),
    inbox: meter.createObservableGauge('bpmn.message.buffered', { unit: '{message}', description: 'In the inbox' }),
    memory: meter.createObservableGauge('bpmn.memory.size', { unit: 'By', description: 'WebAssembly memory' }),
  };

  function collect(result: BatchObservableResult): void {
    if (!link.isOpen) return;
    // Each process is reported even with none, or its last figure would linger.
    const processes = new Map<string | undefined, { instances: number; incidents: number }>();
    for (const { processId, instances } of JSON.parse(link.core.deployments()) as DeployedVersion[]) {
      processes.set(processId, { instances: (processes.get(processId)?.instances ?? 0) + instances, incidents: 0 });
    }
    for (const { instanceId } of link.waiting({ kind: 'incident' })) {
      const counts = processes.get(engine.processOf(instanceId));
      if (counts) counts.incidents++;
    }
    for (const [processId, counts] of processes) {
      const ofProcess = { ...attributes, 'bpmn.process.id': processId };
      result.observe(gauges.instances, counts.instances, ofProcess);
      result.observe(gauges.incidents, counts.incidents, ofProcess);
    }
    result.observe(gauges.inbox, (link.core.stats() as Stats).inbox, attributes);
    result.observe(gauges.memory, link.core.memoryBytes(), attributes);
  }

  meter.addBatchObservableCallback(collect, Object.values(gauges));
  return () => meter.removeBatchObservableCallback(collect, Object.values(gauges));
}
