// What each call takes.
import { actorChecks } from './actor.js';
import {
  callable,
  count,
  fields,
  flag,
  isRecord,
  list,
  mismatch,
  oneOf,
  record,
  rule,
  text,
  whole,
  type Check,
} from './check.js';
import { duration, time } from './clock.js';
import type { Registration } from './attempt.js';
import type { ProbeFactory } from './probe.js';
import type { EventType } from './types/events.js';
import type { HistoryOptions } from './types/history.js';
import type { Clock, Limits, Store, WasmSource } from './types/options.js';
import type { Handler } from './types/work.js';

const eventType: Check<EventType> = oneOf(
  ...(['started', 'completed', 'terminated', 'failed', 'stuck'] as const).map((end) => `instance.${end}` as const),
  ...(['entered', 'completed', 'cancelled'] as const).map((end) => `element.${end}` as const),
  ...(['started', 'merged', 'ended'] as const).map((end) => `track.${end}` as const),
  ...(['thrown', 'buffered', 'delivered', 'dropped'] as const).map((end) => `message.${end}` as const),
  ...(['signal', 'error', 'escalation', 'compensation'] as const).map((kind) => `${kind}.thrown` as const),
  ...(['started', 'completed', 'cancelled'] as const).map((end) => `iterations.${end}` as const),
  'flow.taken',
  'job.failed',
  'task.assigned',
  'decision.evaluated',
  'work.skipped',
  'instance.migrated',
  'instance.modified',
  'element.skipped',
  'wait.opened',
  'wait.closed',
  'variables.changed',
  'condition.evaluated',
  'engine.restored',
);

export const key: Check<string> = (value, name) => {
  if (typeof value !== 'string' && !Number.isFinite(value)) throw mismatch(name, 'a string or a number', value);
  return text(String(value), name);
};

const clock = rule<'system' | 'manual' | Clock>("'system', 'manual' or an object with now and wakeAt", (value) =>
  isRecord(value)
    ? typeof value.now === 'function' && typeof value.wakeAt === 'function'
    : value === 'system' || value === 'manual',
);

const store = rule<Store>('an object with load and write', (value) => {
  const { load, write } = Object(value) as Partial<Store>;
  return typeof load === 'function' && typeof write === 'function';
});

const concurrency = rule<number>(
  'a whole number from 1',
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= 1),
);

export const handlerOptions = fields({ concurrency, timeout: duration });
const handlerWithOptions = fields({ handler: callable<Handler>, concurrency, timeout: duration });

/** Each entry is a handler, or an object with a handler and its options. */
export const handlers: Check<Registration[]> = (value, name) =>
  Object.entries(record(value, name)).map(([key, entry]) => {
    const optionsName = `${name}.${key}`;
    if (!isRecord(entry)) return { name: key, handler: callable(entry, optionsName), optionsName };
    const { handler, ...options } = handlerWithOptions(entry, optionsName);
    return { name: key, handler: callable(handler, `${optionsName}.handler`), ...options, optionsName };
  });

const wasmSource = rule<WasmSource>(
  'a module, bytes or a URL',
  (value) => typeof value === 'string' || (typeof value === 'object' && value !== null && !isRecord(value)),
);

export const wasmSources = fields({ engine: wasmSource, sandbox: wasmSource });

export const timeZone = rule<string>('the IANA name of a time zone', (value) => {
  // `Intl` also takes an offset, which is no name.
  if (typeof value !== 'string' || !/^[a-z]/i.test(value)) return false;
  try {
    new Intl.DateTimeFormat('en-US', { timeZone: value });
    return true;
  } catch {
    return false;
  }
});

export const limits = fields<Limits>({
  documentBytes: count,
  nesting: count,
  variableBytes: count,
  stepsWithoutWait: count,
  tracksPerInstance: count,
  callDepth: count,
  inboxMessages: count,
  scriptFuel: count,
  memoryBytes: count,
});

const historyOptions = fields<HistoryOptions>({ keep: duration, variables: flag, memoryBytes: count });

const history: Check<HistoryOptions | undefined> = (value, name) => {
  if (typeof value === 'boolean') return value ? {} : undefined;
  if (!isRecord(value)) throw mismatch(name, 'true, false or an object', value);
  return historyOptions(value, name);
};

export const engineOptions = fields({
  clock,
  now: time,
  seed: whole(0, Number.MAX_SAFE_INTEGER),
  timeZone,
  onFault: oneOf('fail', 'incident'),
  onDamaged: oneOf('refuse', 'setAside'),
  limits,
  handlers,
  store,
  history,
  telemetry: rule<ProbeFactory>('the result of openTelemetry()', (value) => isRecord(value) && 'attach' in value),
  onError: callable<(error: unknown) => void>,
  wasm: wasmSources,
});

export const documentSource: Check<string | Uint8Array> = (value, name) => {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (typeof value !== 'string') throw mismatch(name, 'a string or a Uint8Array', value);
  return value;
};

export const deployOptions = fields({ simulate: flag, inclusiveJoin: oneOf('conservative', 'standard') });
export const ids = list(text);
export const startChecks = { startBefore: ids, startAfter: ids, force: flag };
export const startOptions = fields({ id: text, key, version: count, startEvent: text, ...startChecks, ...actorChecks });
export const message = fields({
  message: text,
  key,
  variables: record,
  instanceId: text,
  id: text,
  ttl: duration,
  ...actorChecks,
});
export const signal = fields({ signal: text, variables: record, ...actorChecks });
export const assignOptions = fields({ ifUnassigned: flag, ...actorChecks });
export const activateOptions = fields({ trackId: text, ...actorChecks });
export const settle = fields({ handlers: oneOf('await', 'ignore') });
export const closeOptions = fields({ timeout: duration });
export const instanceFilter = fields({ processId: text });

export const eventTypes = list(eventType);
export const eventFilter = fields({ types: eventTypes, instanceId: text });

export const moveOptions = fields({ held: ids });
export const move = fields({
  kind: oneOf('token', 'pause', 'timer', 'wait', 'error', 'choice', 'activate'),
  instanceId: text,
  elementId: text,
  trackId: text,
  waitId: text,
  due: time,
  code: text,
  flows: ids,
});

export const waitFilter = fields({
  instanceId: text,
  elementId: text,
  kind: oneOf(
    'job',
    'user',
    'message',
    'signal',
    'timer',
    'condition',
    'join',
    'incident',
    'choice',
    'trigger',
    'pause',
  ),
});
