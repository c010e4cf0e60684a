// From the arguments of `simulate` to a plan, and to all that is wrong with them.
import { mismatch } from '../check.js';
import { DURATION } from '../clock.js';
import type { Api } from '../entry.js';
import type { Duration, Engine } from '../public.js';
import { deployAll, documentsOf, modelOf, type Model } from './model.js';
import { makePlan, type Plan } from './plan.js';
import { overrule, readFile, simulateOptions, type Options } from './settings/options.js';
import { Problems } from './settings/problems.js';
import { checkSettings } from './settings/settings.js';
import type { Unchecked } from './settings/xml.js';
import type { Measure } from './time/distribution.js';

export interface Prepared {
  documents: (string | Uint8Array)[];
  options: Options;
  /** What the file holds. */
  file: Unchecked;
  plan: Plan;
  problems: Problems;
}

export async function prepare(createEngine: Api['createEngine'], source: unknown, given: unknown): Promise<Prepared> {
  const options = simulateOptions(given, 'options');
  const documents = documentsOf(source);
  const model = await readModel(createEngine, documents, options);
  const problems = new Problems();
  const file = readFile(model, options, problems);
  const settings = checkSettings(overrule(file, options, problems), problems);

  const calendar = await createEngine({ clock: 'manual', now: settings.now, wasm: options.wasm });
  try {
    const plan = await makePlan(model, settings, problems, measureWith(calendar));
    return { documents, options, file, plan, problems };
  } finally {
    await calendar.close();
  }
}

async function readModel(
  createEngine: Api['createEngine'],
  documents: Prepared['documents'],
  { wasm, inclusiveJoin }: Options,
): Promise<Model> {
  const engine = await createEngine({ clock: 'manual', wasm });
  try {
    return modelOf(await deployAll(engine, documents, inclusiveJoin), engine);
  } finally {
    await engine.close();
  }
}

/** The engine has a manual clock. Each duration is measured from the same date, so that a month always has one length. */
function measureWith(calendar: Engine): Measure {
  const [before, start] = [calendar.snapshot(), calendar.now];
  const known = new Map<Duration, number>();
  return async (duration, name) => {
    if (!known.has(duration)) {
      await calendar.advance(duration).catch(() => {
        throw mismatch(name, DURATION, duration);
      });
      known.set(duration, calendar.now - start);
      await calendar.restore(before);
    }
    return known.get(duration)!;
  };
}
