// Many runs in a row, in slices that leave the host time for other work.
import { simulateOptions, type Settings } from './options.js';
import { makePlan, type Plan } from './plan.js';
import { seeded } from './random.js';
import { EVENT_TYPES, Run } from './run.js';
import { MAX_STEPS, openSimulator, type CreateEngine, type Simulator } from './simulator.js';
import { Tally } from './tally.js';
import type { Simulate } from './types.js';
import { Environment } from './environment.js';

/** In milliseconds: about one frame. */
const SLICE = 16;

export function createSimulate(createEngine: CreateEngine): Simulate {
  return async (source, options) => {
    const settings = simulateOptions(options, 'options');
    const { runs: total = 1000, seed = 1, now = 0, maxSteps = MAX_STEPS, variables, signal, onProgress } = settings;
    const random = seeded(seed);
    const open = (): Promise<Simulator> => openSimulator(createEngine, source, settings, random() * 2 ** 32);

    let simulator = await open();
    try {
      const { warnings } = simulator.deployment;
      const plan = await planFor(simulator, settings, createEngine);
      const environment = new Environment(plan, random);
      const tally = new Tally(plan.elements);
      let sliceEnd = performance.now() + SLICE;

      /** Lets other tasks run if the slice is used up, and resolves to whether the simulation is to go on. */
      const yieldToHost = async (): Promise<boolean> => {
        if (performance.now() >= sliceEnd) {
          onProgress?.({ done: tally.runs, total });
          await new Promise((resolve) => setTimeout(resolve, 0));
          sliceEnd = performance.now() + SLICE;
        }
        return !signal?.aborted;
      };

      let isClean = true;
      while (tally.runs < total && (await yieldToHost())) {
        if (!isClean) {
          await simulator.engine.close();
          simulator = await open();
        }
        simulator.clock.time = now;
        const run = new Run(simulator, plan, environment, maxSteps);
        const given = variables?.(random, tally.runs);
        const hasEnded = await play(simulator, plan, run, () => run.start(given), yieldToHost);
        if (!hasEnded) break;
        tally.add(run.outcome(), run.visits, simulator.clock.time - now);
        isClean = !run.isCutOff && clear(simulator);
      }
      onProgress?.({ done: tally.runs, total });
      return { seed, aborted: tally.runs < total, ...tally.result(), warnings };
    } finally {
      await simulator.engine.close();
    }
  };
}

async function planFor({ deployment }: Simulator, settings: Settings, createEngine: CreateEngine): Promise<Plan> {
  const calendar = await createEngine({ clock: 'manual', now: settings.now, wasm: settings.wasm });
  try {
    return await makePlan(deployment.processes, settings, calendar);
  } finally {
    await calendar.close();
  }
}

/** Resolves to whether the run got to its end. */
async function play(
  { engine }: Simulator,
  plan: Plan,
  run: Run,
  start: () => void,
  yieldToHost: () => Promise<boolean>,
): Promise<boolean> {
  const unsubscribe = engine.subscribe(
    (event) => {
      run.record(event);
      // Closing the engine stops even tokens that multiply.
      if (run.isCutOff) void engine.close();
    },
    { types: EVENT_TYPES },
  );
  engine.pauseAt(plan.pauses);
  start();
  do {
    if (!run.isCutOff) await engine.idle();
    if (!(await yieldToHost())) return false;
  } while (run.step());
  unsubscribe();
  return true;
}

/** Cancels what is left of a run. It returns false if the engine cannot be used again, as with a message in its inbox. */
function clear({ engine }: Simulator): boolean {
  for (const instance of engine.instances()) instance.cancel();
  const { instances, inbox } = engine.stats();
  return instances + inbox === 0;
}
