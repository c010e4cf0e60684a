// Prints what bpmn-wasm and Prosimos each find for the same office. They agree where their intervals overlap.
import { simulate, type Interval } from 'bpmn-wasm/simulate';
import { MODEL, OPTIONS } from './office.js';
import { openProsimos, type Answer } from './prosimos.js';

const SIZE = { runs: 3000, warmUp: 200 };
const REPLICATIONS = 20;
/** The 97.5th percentile of Student's t for so many replications. */
const QUANTILE = 2.093;

/** Gives whether all figures agree. */
export async function checkAgreement(): Promise<boolean> {
  const answers = await askProsimos();
  const ours = await simulate(MODEL, { ...OPTIONS, ...SIZE, replications: REPLICATIONS });
  const durations = answers.map(({ duration }) => duration);
  let agrees = compare('A case', ours.interval!, intervalOf(durations));
  for (const [id, { interval }] of Object.entries(ours.tasks!)) {
    const waits = answers.map((answer) => answer.waits[id]!);
    if (!compare(`The wait for ${id}`, interval!, intervalOf(waits))) agrees = false;
  }
  return agrees;
}

async function askProsimos(): Promise<Answer[]> {
  const cleanUps: (() => unknown)[] = [];
  const prosimos = openProsimos((cleanUp) => cleanUps.push(cleanUp));
  const answers: Answer[] = [];
  try {
    for (let seed = 1; seed <= REPLICATIONS; seed++) answers.push(await prosimos({ ...SIZE, seed }));
    return answers;
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}

/** In milliseconds. */
function intervalOf(seconds: number[]): Interval {
  const figures = seconds.map((figure) => figure * 1000);
  const mean = figures.reduce((sum, figure) => sum + figure) / REPLICATIONS;
  const variance = figures.reduce((sum, figure) => sum + (figure - mean) ** 2, 0) / (REPLICATIONS - 1);
  const margin = QUANTILE * Math.sqrt(variance / REPLICATIONS);
  return [mean - margin, mean + margin];
}

function compare(name: string, own: Interval, theirs: Interval): boolean {
  const minutes = (interval: Interval): string => interval.map((end) => (end / 60_000).toFixed(0)).join(' to ');
  const agrees = own[0] <= theirs[1] && theirs[0] <= own[1];
  console.log(`${name}: bpmn-wasm ${minutes(own)} min, Prosimos ${minutes(theirs)} min${agrees ? '' : ', DIFFERENT'}`);
  return agrees;
}
