// The BPMN Model Interchange Working Group's diagrams, as many tools save them. They have no expected traces, so a
// case deploys one in simulation, runs it from each start event, and lists whatever is the engine's own fault.
import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createEngine, EngineError, type Engine, type EngineEvent, type Snapshot } from 'bpmn-wasm';
import { verify } from 'bpmn-wasm/verify';
import { showing } from './editing.js';
import type { Case, Suite } from './suite.js';

const SEEDS = [1, 2, 3, 4];
/** Ends a run that goes round and round. */
const MOST_CLICKS = 150;
/** Makes a loop that never waits a quick fault. */
const MOST_STEPS = 2000;

interface Start {
  processId: string;
  startEvent?: string;
}

export const miwg: Suite = async (folder) => {
  const files = (await readdir(folder, { recursive: true })).filter((file) => file.endsWith('.bpmn')).sort();
  const cases = await Promise.all(
    files.map(async (file) => {
      const bytes = await readFile(join(folder, file));
      const name = file.replaceAll(sep, '/').replace(/\.bpmn$/, '');
      const isRefused = liesAboutEncoding(bytes);
      const simulation = { name, expected: isRefused ? ['refused: INVALID_ENCODING'] : [], run: () => faultsOf(bytes) };
      const shown = showing(name, join(folder, file));
      return isRefused ? [simulation, shown] : [simulation, verification(name, bytes), shown];
    }),
  );
  return cases.flat();
};

/** Nobody has published the right verdicts, so any will do if each error has its run. They are counted by verdict. */
function verification(name: string, bytes: Uint8Array): Case {
  const testCase: Case = {
    name: `${name}#verify`,
    expected: [],
    async run() {
      const { verdict, findings } = await verify(bytes);
      testCase.group = `verified as ${verdict}`;
      return findings.filter(({ severity, trace, line }) => severity === 'error' && !(trace && line));
    },
  };
  return testCase;
}

function liesAboutEncoding(bytes: Buffer): boolean {
  const text = bytes.toString('utf8');
  return /^[^>]*encoding=.utf-8/i.test(text) && !Buffer.from(text).equals(bytes);
}

async function faultsOf(bytes: Uint8Array): Promise<string[]> {
  const engine = await createEngine({ clock: 'manual', seed: 1, limits: { stepsWithoutWait: MOST_STEPS } });
  try {
    const deployment = await engine.deploy(bytes, { simulate: true }).catch((error: unknown) => {
      if (error instanceof EngineError) return error;
      throw error;
    });
    if (deployment instanceof EngineError) return deployment.diagnostics.map(({ code }) => `refused: ${code}`);
    const starts = deployment.processes.flatMap(({ id: processId, startEvents }): Start[] =>
      startEvents.length > 0 ? startEvents.map(({ id }) => ({ processId, startEvent: id })) : [{ processId }],
    );
    const faults = new Set(starts.length === 0 ? ['it has no process'] : []);
    const blank = engine.snapshot();
    for (const start of starts) {
      for (const seed of SEEDS) {
        const { events, clicks } = await drive(engine, blank, start, seed);
        const found = faultsIn(events, engine);
        const resumed = await drive(engine, blank, start, seed, Math.floor((clicks * seed) / (SEEDS.length + 1)));
        if (!isDeepStrictEqual(resumed.events, events)) found.push('a restored run goes another way');
        for (const fault of found) faults.add(`from ${start.startEvent ?? start.processId}: ${fault}`);
      }
    }
    return [...faults];
  } finally {
    await engine.close();
  }
}

/** Serves one wait after another, picked by the seed. With an even seed, tokens pause wherever they can. */
async function drive(
  engine: Engine,
  blank: Snapshot,
  { processId, startEvent }: Start,
  seed: number,
  restoreAt?: number,
): Promise<{ events: EngineEvent[]; clicks: number }> {
  let draws = 0;
  const below = (bound: number): number =>
    createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % bound;

  await engine.restore(blank);
  const events: EngineEvent[] = [];
  const unsubscribe = engine.subscribe((event) => {
    // A restore takes a number too.
    if (event.type !== 'engine.restored') events.push({ ...event, seq: 0 });
  });
  engine.pauseAt(seed % 2 === 0 ? 'all' : []);
  engine.start(processId, {}, { startEvent });
  await engine.idle();

  let clicks = 0;
  for (; clicks < MOST_CLICKS; clicks++) {
    if (clicks === restoreAt) await engine.restore(JSON.parse(JSON.stringify(engine.snapshot())) as Snapshot);
    const waits = engine.waiting().filter(({ kind }) => kind !== 'join');
    if (waits.length === 0) break;
    const wait = waits[below(waits.length)]!;
    if (wait.kind === 'choice') {
      const sure = below(wait.flows.length);
      engine.choose(
        wait.id,
        wait.flows.filter((_, index) => index === sure || (wait.multiple && below(2) === 0)),
      );
    } else engine.complete(wait.id);
    await engine.idle();
  }
  unsubscribe();
  return { events, clicks };
}

function faultsIn(events: EngineEvent[], engine: Engine): string[] {
  const faults: string[] = [];
  const unfinished = new Map<string, number>();
  const errorEnds = new Set<string>();
  const live = engine.instances();
  for (const event of events) {
    if (event.type === 'error.thrown' && event.elementType === 'endEvent') errorEnds.add(event.elementId);
    if (event.type === 'instance.failed') {
      const { code, message, elementId = '' } = event.error;
      if (code !== 'UNCAUGHT_ERROR' || !errorEnds.has(elementId)) faults.push(`${code} at ${elementId}: ${message}`);
    }
    if (event.type === 'element.entered' || event.type === 'element.completed' || event.type === 'element.cancelled') {
      if (live.some(({ id }) => id === event.instanceId)) continue;
      const change = event.type === 'element.entered' ? 1 : -1;
      unfinished.set(event.elementId, (unfinished.get(event.elementId) ?? 0) + change);
    }
  }
  for (const [id, count] of unfinished) if (count !== 0) faults.push(`${id} is not left as often as it is entered`);
  for (const instance of live)
    if (instance.waiting().length === 0) faults.push(`${instance.processId} waits for nothing`);
  return faults;
}
