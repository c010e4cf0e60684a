// Models with the verdicts of two other checkers, fbpmn and rust_bpmn_analyzer.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { verify, type Verification } from 'bpmn-wasm/verify';
import type { Case, Suite } from './suite.js';

/** The properties that each checker has decided, by file. */
type Verdicts = Record<string, Record<string, boolean>>;

/** What is compared. A search stops at an unsafe state, so of an unsafe model nothing more is. */
interface Judgement {
  verdict: Verification['verdict'];
  safe: boolean;
  /** The checker's warning: a dead activity for the analyzer, and a message left over for fbpmn. */
  warns?: boolean;
}

export const soundness: Suite = async (folder) => [
  ...(await casesOf(folder, 'analyzer', 'dead', (theirs) =>
    judgement(theirs.safe!, theirs.optionToComplete!, !theirs.noDeadActivities),
  )),
  ...(await casesOf(folder, 'fbpmn', 'unreceived', (theirs) =>
    judgement(theirs.safe!, theirs.soundIgnoringMessages!, !theirs.sound),
  )),
];

function judgement(safe: boolean, ends: boolean, warns: boolean): Judgement {
  return safe && ends ? { verdict: 'sound', safe, warns } : { verdict: 'unsound', safe };
}

async function casesOf(
  folder: string,
  checker: string,
  warning: string,
  judge: (theirs: Verdicts[string]) => Judgement,
): Promise<Case[]> {
  const verdicts = JSON.parse(await readFile(join(folder, checker, 'verdicts.json'), 'utf8')) as Verdicts;
  return Object.entries(verdicts).map(([file, theirs]) => ({
    name: `${checker}/${file.replace(/\.bpmn$/, '')}`,
    group: checker,
    expected: judge(theirs),
    async run(): Promise<Judgement> {
      // fbpmn has the standard's inclusive join, and the analyzer has none.
      const { verdict, findings } = await verify(await readFile(join(folder, checker, file)), {
        inclusiveJoin: 'standard',
      });
      const has = (wanted: string): boolean => findings.some(({ kind }) => kind === wanted);
      const safe = !has('unsafe');
      return verdict === 'sound' ? { verdict, safe, warns: has(warning) } : { verdict, safe };
    },
  }));
}
