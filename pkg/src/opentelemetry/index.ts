// `bpmn-wasm/opentelemetry`: traces and metrics of an engine.
import { metrics, trace, type Attributes, type MeterProvider, type TracerProvider } from '@opentelemetry/api';
import { fields, record, rule, type Check } from '../check.js';
import type { ProbeFactory } from '../probe.js';
import type { Telemetry } from '../types/options.js';
import { EngineProbe } from './probe.js';

/** The settings of `openTelemetry`. */
export interface OpenTelemetryOptions {
  /** The default is the global one. */
  tracerProvider?: TracerProvider;
  /** The default is the one that is global when the engine is made. */
  meterProvider?: MeterProvider;
  /** They are added to every span and measurement. Engines that share a provider need them to be told apart. */
  attributes?: Attributes;
}

const SCOPE = 'bpmn-wasm';

const objectWith = <T>(method: keyof T & string): Check<T> =>
  rule<T>(`an object with ${method}`, (value) => typeof (Object(value) as T)[method] === 'function');

const checkOptions = fields({
  tracerProvider: objectWith<TracerProvider>('getTracer'),
  meterProvider: objectWith<MeterProvider>('getMeter'),
  attributes: record as Check<Attributes>,
});

/** Gives the value for the option `telemetry` of `createEngine`. */
export function openTelemetry(options?: OpenTelemetryOptions): Telemetry {
  const { tracerProvider = trace, meterProvider = metrics, attributes = {} } = checkOptions(options, 'options');
  const factory: ProbeFactory = {
    kind: 'opentelemetry',
    attach(link, onError) {
      const tools = { tracer: tracerProvider.getTracer(SCOPE), meter: meterProvider.getMeter(SCOPE), attributes };
      return new EngineProbe(link, tools, onError);
    },
  };
  return factory;
}
