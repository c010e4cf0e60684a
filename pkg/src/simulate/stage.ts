// The engine that the runs take place in, with its clock.
import type { Clock, Deployment, Engine, EngineOptions } from '../public.js';
import type { Settings } from './options.js';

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

export interface Stage {
  engine: Engine;
  clock: RunClock;
  deployment: Deployment;
}

export const MAX_STEPS = 10_000;

export async function openStage(
  createEngine: CreateEngine,
  source: string | Uint8Array,
  { now = 0, maxSteps = MAX_STEPS, inclusiveJoin, wasm }: Settings,
  seed: number,
): Promise<Stage> {
  const clock = new RunClock(now);
  // Or else an endless loop would use up a whole budget before any listener could count it.
  const limits = { stepsWithoutWait: maxSteps };
  const engine = await createEngine({ clock, seed, limits, wasm });
  try {
    return { engine, clock, deployment: await engine.deploy(source, { simulate: true, inclusiveJoin }) };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
