// A second story, for what an engine stores only on request: the tables of a history, and the records of traces.
import { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import { versioned } from './models.js';

const IDS = ['completed', 'terminated', 'migrated'];

/** `openTelemetry` is that of the release which writes or reads. */
export const optionsWith = (openTelemetry, spanProcessors = []) => ({
  clock: 'manual',
  now: Date.UTC(2030, 0, 5),
  history: true,
  telemetry: openTelemetry({ tracerProvider: new BasicTracerProvider({ spanProcessors }) }),
});

/** Two instances end, and one is left waiting on a later version. */
export async function makeHistory(engine) {
  const taskOf = (instanceId) => engine.waiting({ instanceId })[0].id;
  await engine.deploy(versioned(1));
  for (const id of IDS) engine.start('versioned', { note: 'é "\n' }, { id, key: `key-${id}`, by: 'clerk' });
  await engine.advance('PT1H');
  engine.assign(taskOf('completed'), 'clerk', { by: 'manager', reason: 'holiday' });
  engine.complete(taskOf('completed'), { done: true }, { by: 'clerk' });
  engine.instance('terminated').cancel({ by: 'manager' });
  await engine.deploy(versioned(2));
  await engine.migrate(['migrated'], { by: 'operator', reason: 'a new version' });
}

export async function readHistory(engine) {
  const { items } = await engine.find({});
  const inspections = await Promise.all(IDS.map((id) => engine.inspect(id)));
  return JSON.parse(JSON.stringify({ items, inspections }));
}
