// Many runs in a row, in slices that leave the host time for other work.
import { simulateOptions, type Settings } from './options.js';
import { makePlan, type Plan } from './plan.js';
import { seeded } from './random.js';
import { EVENT_TYPES, Run } from './run.js';
import { MAX_STEPS, openStage, type CreateEngine, type Stage } from './stage.js';
import { Tally } from './tally.js';
import type { Simulate } from './types.js';
import { World } from './world.js';

/** In milliseconds: about one frame. */
const SLICE = 16;

export function createSimulate(createEngine: CreateEngine): Simulate {
  return async (source, options) => {
    const settings = simulateOptions(options, 'options');
    const { runs: total = 1000, seed = 1, now = 0, maxSteps = MAX_STEPS, variables, signal, onProgress } = settings;
    const random = seeded(seed);
    const open = (): Promise<Stage> => openStage(createEngine, source, settings, random() * 2 ** 32);

    let stage = await open();
    try {
      const { warnings } = stage.deployment;
      const plan = await planFor(stage, settings, createEngine);
      const world = new World(plan, random);
      const tally = new Tally(plan.elements);
      let sliceEnd = performance.now() + SLICE;

      /** Resolves to whether to go on. */
      const breathe = async (): Promise<boolean> => {
        if (performance.now() >= sliceEnd) {
          onProgress?.({ done: tally.runs, total });
          await new Promise((resolve) => setTimeout(resolve, 0));
          sliceEnd = performance.now() + SLICE;
        }
        return !signal?.aborted;
      };

      for (let isClean = true; tally.runs < total && (await breathe());) {
        if (!isClean) {
          await stage.engine.close();
          stage = await open();
        }
        stage.clock.time = now;
        const run = new Run(stage, plan, world, maxSteps);
        const given = variables?.(random, tally.runs);
        if (!(await play(stage, plan, run, () => run.start(given), breathe))) break;
        tally.add(run.outcome(), run.visits, stage.clock.time - now);
        isClean = !run.isCutOff && clear(stage);
      }
      onProgress?.({ done: tally.runs, total });
      return { seed, aborted: tally.runs < total, ...tally.result(), warnings };
    } finally {
      await stage.engine.close();
    }
  };
}

async function planFor({ deployment }: Stage, settings: Settings, createEngine: CreateEngine): Promise<Plan> {
  const calendar = await createEngine({ clock: 'manual', now: settings.now, wasm: settings.wasm });
  try {
    return await makePlan(deployment.processes, settings, calendar);
  } finally {
    await calendar.close();
  }
}

/** Resolves to whether the run got to its end. */
async function play(
  { engine }: Stage,
  plan: Plan,
  run: Run,
  start: () => void,
  breathe: () => Promise<boolean>,
): Promise<boolean> {
  const unsubscribe = engine.subscribe(
    (event) => {
      run.hear(event);
      // The surest way to stop tokens that multiply.
      if (run.isCutOff) void engine.close();
    },
    { types: EVENT_TYPES },
  );
  engine.pauseAt(plan.pauses);
  start();
  do {
    if (!run.isCutOff) await engine.idle();
    if (!(await breathe())) return false;
  } while (run.step());
  unsubscribe();
  return true;
}

/** Makes an engine fit for the next run, which a message left in the inbox prevents. */
function clear({ engine }: Stage): boolean {
  for (const instance of engine.instances()) instance.cancel();
  const { instances, inbox } = engine.stats();
  return instances + inbox === 0;
}
