// Files from Camunda's own repositories. They have no expected results: each must deploy, and run with stub handlers
// until it ends, waits, or lacks data that its application would have brought.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createEngine, EngineError, type Diagnostic, type Engine } from 'bpmn-wasm';
import { editing } from './editing.js';
import type { Suite } from './suite.js';

const ROUNDS = 50;

/** What the vendor's engine also says when it is started with no variables, and alone. */
const LACKS_DATA = [
  /^EXPRESSION_FAILED .*(the variable '.*' is not set|but gave null)/,
  /^NO_FLOW_TAKEN /,
  /^NOT_FOUND there is no (deployed process|.*decision)/,
];

export const vendorModels: Suite = async (folder) => {
  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith('.bpmn')).sort();
  const runs = files.map((file) => ({
    name: file,
    expected: [],
    run: async () => faultsOf(await readFile(join(folder, file))),
  }));
  return [...runs, ...files.map((file) => editing(file, join(folder, file)))];
};

async function faultsOf(bytes: Uint8Array): Promise<string[]> {
  const engine = await createEngine({ clock: 'manual', seed: 1 });
  const faults: Diagnostic[] = [];
  engine.subscribe(({ error }) => void faults.push(error), { types: ['instance.failed'] });
  try {
    for (const { id, startEvents } of (await engine.deploy(bytes)).processes) {
      for (const start of startEvents.length > 0 ? startEvents : [undefined])
        engine.start(id, {}, { startEvent: start?.id });
    }
    for (let round = 0; round < ROUNDS; round++) completeOldest(engine);
  } catch (error) {
    if (!(error instanceof EngineError && error.code === 'INVALID_MODEL')) throw error;
    faults.push(...error.diagnostics.filter(({ code }) => code !== 'NOT_EXECUTABLE'));
  } finally {
    await engine.close();
  }
  return faults
    .map(({ code, message }) => `${code} ${message}`)
    .filter((fault) => !LACKS_DATA.some((usual) => usual.test(fault)));
}

/** Tasks come first, so that a boundary event does not cut every run short. */
function completeOldest(engine: Engine): void {
  const waits = engine.waiting().filter(({ kind }) => kind !== 'join');
  const wait = waits.find(({ kind }) => kind === 'job' || kind === 'user') ?? waits[0];
  if (wait) engine.complete(wait.id);
}
