// The engine that the runs take place in, with its clock.
import type { Clock, DeployOptions, Engine, EngineOptions } from '../public.js';
import { deployAll } from './model.js';
import type { Plan } from './plan.js';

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
  /** What the engine's listeners have thrown. The engine itself would only log it, and go on. */
  errors: unknown[];
}

export interface Setup {
  documents: (string | Uint8Array)[];
  options: Pick<EngineOptions, 'wasm'> & Pick<DeployOptions, 'inclusiveJoin'>;
  plan: Plan;
}

export async function openSimulator(createEngine: CreateEngine, setup: Setup, seed: number): Promise<Simulator> {
  const { documents, options, plan } = setup;
  const { now, maxSteps, timeZone } = plan.settings;
  const clock = new RunClock(now);
  const limits = {
    // Without this limit, an endless loop would run for the engine's whole budget before a listener could count its steps.
    stepsWithoutWait: maxSteps,
    // The messages that some cases never take must not crowd out those of others.
    ...(plan.arrivals && { inboxMessages: 100_000_000 }),
  };
  const errors: unknown[] = [];
  const onError = (error: unknown): void => void errors.push(error);
  const engine = await createEngine({ clock, seed, limits, timeZone, onError, wasm: options.wasm });
  try {
    await deployAll(engine, documents, options.inclusiveJoin);
    engine.pauseAt(plan.pauses);
    return { engine, clock, errors };
  } catch (error) {
    await engine.close();
    throw error;
  }
}
