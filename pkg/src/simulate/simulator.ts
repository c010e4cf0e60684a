// The engine that the runs take place in, with its clock.
import type { Clock, Deployment, Engine, EngineOptions } from '../public.js';
import type { Settings } from './options.js';
import type { Sources } from './types.js';

export type CreateEngine = (options?: EngineOptions) => Promise<Engine>;

/** Unlike a manual clock, it goes back for the next run and tells when the next timer is due. */
export class RunClock implements Clock {
  due: number | null = null;

  constructor(public time: number) {}

  now(): number {
    return this.time;
  }

  wakeAt(time: number | null): void {
    this.due = time;
  }
}

export interface Simulator {
  engine: Engine;
  clock: RunClock;
  deployment: Deployment;
}

export const MAX_STEPS = 10_000;

export async function openSimulator(
  createEngine: CreateEngine,
  sources: Sources,
  { now = 0, maxSteps = MAX_STEPS, inclusiveJoin, wasm }: Settings,
  seed: number,
): Promise<Simulator> {
  const clock = new RunClock(now);
  // Without this limit, an endless loop would run for the engine's whole budget before a listener could count its steps.
  const limits = { stepsWithoutWait: maxSteps };
  const engine = await createEngine({ clock, seed, limits, wasm });
  try {
    const [source, ...called] = [sources].flat();
    for (const document of called) await engine.deploy(document, { simulate: true, inclusiveJoin });
    return { engine, clock, deployment: await engine.deploy(source!, { simulate: true, inclusiveJoin }) };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
