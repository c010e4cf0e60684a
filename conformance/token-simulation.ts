// The scenarios of bpmn-js-token-simulation. A case plays the clicks, and compares the sequence flows taken.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createEngine, type Deployment, type Engine } from 'bpmn-wasm';
import type { Suite } from './suite.js';

interface Scenario {
  name: string;
  file: string;
  steps: Step[];
}

interface Step {
  trigger?: { element: string };
  signal?: { element: string };
  configure?: { element: string; activeOutgoing: string | string[] };
  waitAt?: string;
  entered?: string[];
}

export const tokenSimulation: Suite = async (folder) => {
  const scenarios = JSON.parse(await readFile(join(folder, 'cases.json'), 'utf8')) as Scenario[];
  const seen = new Map<string, number>();
  const cases = [];
  for (const { name, file, steps } of scenarios) {
    const xml = await readFile(join(folder, file), 'utf8');
    const compared = comparedFlows(xml);
    const sift = (ids: string[]): string[] => ids.filter((id) => compared.has(id)).sort();
    const number = (seen.get(name) ?? 0) + 1;
    seen.set(name, number);
    cases.push({
      name: number === 1 ? name : `${name}#${number}`,
      expected: steps.flatMap(({ entered }) => (entered ? [sift(entered)] : [])),
      run: () => play(xml, steps, sift),
    });
  }
  return cases;
};

/** The attributes of each element with this tag. The engine's own reading must not shape what is expected of it. */
function tags(xml: string, tag: string): Record<string, string | undefined>[] {
  return [...xml.matchAll(new RegExp(`<(?:\\w+:)?${tag}\\s[^>]*>`, 'g'))].map(([text]) =>
    Object.fromEntries([...text.matchAll(/(\w+)="([^"]*)"/g)].map(([, name, value]) => [name!, value])),
  );
}

/** That simulator jumps over the flows that leave an event-based gateway. */
function comparedFlows(xml: string): Set<string | undefined> {
  const gateways = new Set(tags(xml, 'eventBasedGateway').map(({ id }) => id));
  return new Set(tags(xml, 'sequenceFlow').flatMap(({ id, sourceRef }) => (gateways.has(sourceRef) ? [] : [id])));
}

/** Gives the flows taken before each check. */
async function play(xml: string, steps: Step[], sift: (flows: string[]) => string[]): Promise<string[][]> {
  const engine = await createEngine({ clock: 'manual', seed: 1 });
  try {
    const deployment = await engine.deploy(xml, { simulate: true, inclusiveJoin: 'standard' });
    const checks: string[][] = [];
    const taken: string[] = [];
    const pauses: string[] = [];
    const configured = new Map<string, string[]>();
    engine.subscribe(({ elementId }) => void taken.push(elementId), { types: ['flow.taken'] });

    for (const { trigger, signal, configure, waitAt, entered } of steps) {
      if (configure) configured.set(configure.element, [configure.activeOutgoing].flat());
      if (waitAt) pauses.push(waitAt);
      engine.pauseAt(pauses);
      const clicked = (trigger ?? signal)?.element;
      const target = tags(xml, 'messageFlow').find(({ id }) => id === clicked)?.targetRef ?? clicked;
      if (target !== undefined && !fire(engine, deployment, target)) return [...checks, [`${target} cannot be fired`]];
      await choose(engine, configured);
      if (entered) checks.push(sift(taken.splice(0)));
    }
    return checks;
  } finally {
    await engine.close();
  }
}

function fire(engine: Engine, { processes }: Deployment, elementId: string): boolean {
  const [wait] = engine.waiting({ elementId });
  const process = processes.find(({ elements }) => elements?.some(({ id }) => id === elementId));
  if (wait) engine.complete(wait.id);
  else if (process?.startEvents.length === 0) engine.start(process.id);
  else if (process?.startEvents.some(({ id }) => id === elementId))
    engine.start(process.id, {}, { startEvent: elementId });
  else return false;
  return true;
}

/** A split that no step configures keeps its token. */
async function choose(engine: Engine, configured: Map<string, string[]>): Promise<void> {
  for (;;) {
    await engine.idle();
    const choice = engine.waiting({ kind: 'choice' }).find(({ elementId }) => configured.has(elementId));
    if (!choice) return;
    engine.choose(
      choice.id,
      choice.flows.filter((flow) => configured.get(choice.elementId)?.includes(flow)),
    );
  }
}
