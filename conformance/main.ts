// Runs third-party suites through the built package. A case must pass, or fail and be listed in exceptions.json.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { betsy } from './betsy.js';
import { dmnTck } from './dmn-tck.js';
import exceptions from './exceptions.json' with { type: 'json' };
import { miwg } from './miwg.js';
import { closePlayground } from './playground.js';
import { soundness } from './soundness.js';
import type { Case, Suite } from './suite.js';
import { tokenSimulation } from './token-simulation.js';
import { vendorModels } from './vendor-models.js';

/** By the name of their folder in the corpus. */
const SUITES: Record<string, Suite> = {
  betsy,
  'dmn-tck': dmnTck,
  'vendor-models': vendorModels,
  miwg,
  soundness,
  'token-simulation': tokenSimulation,
};

const USAGE = `Usage: npm run conformance -- FOLDER [FILTER]

FOLDER holds one folder per suite: ${Object.keys(SUITES).join(', ')}.
FILTER keeps the cases whose name contains it, and also shows their expected failures.`;

const listed: { reason: string; cases: string[] }[] = exceptions;
const reasons = new Map(listed.flatMap(({ reason, cases }) => cases.map((name) => [name, reason] as const)));

type Verdict = 'passed' | 'excepted' | 'unexpected';

async function judge(name: string, testCase: Case, verbose: boolean): Promise<Verdict> {
  const reason = reasons.get(name);
  let actual: unknown;
  try {
    actual = await testCase.run();
  } catch (error) {
    // No exception covers a crash.
    console.log(`CRASHED ${name}\n`, error);
    return 'unexpected';
  }
  if (isDeepStrictEqual(actual, testCase.expected)) {
    if (reason) console.log(`PASSES ${name}\n  remove it from exceptions.json`);
    return reason ? 'unexpected' : 'passed';
  }
  if (!reason || verbose) {
    console.log(reason ? `excepted ${name}: ${reason}` : `FAILED ${name}`);
    console.log(`  expected ${JSON.stringify(testCase.expected)}\n  actual   ${JSON.stringify(actual)}`);
  }
  return reason ? 'excepted' : 'unexpected';
}

async function main(corpus: string, filter: string): Promise<boolean> {
  const verdicts: Verdict[] = [];
  const unknown = new Set(reasons.keys());
  for (const [suite, list] of Object.entries(SUITES)) {
    const folder = join(corpus, suite);
    if (!existsSync(folder)) {
      console.error(`${folder} does not exist.\n\n${USAGE}`);
      return false;
    }
    const groups = new Map<string, Record<Verdict, number>>();
    for (const testCase of await list(folder)) {
      const name = `${suite}/${testCase.name}`;
      unknown.delete(name);
      if (!name.includes(filter)) continue;
      const verdict = await judge(name, testCase, filter !== '');
      const group = testCase.group ? `${suite}, ${testCase.group}` : suite;
      const counts = groups.get(group) ?? { passed: 0, excepted: 0, unexpected: 0 };
      counts[verdict]++;
      groups.set(group, counts);
      verdicts.push(verdict);
    }
    for (const [group, counts] of groups) {
      console.log(`${group}: ${counts.passed} passed, ${counts.excepted} excepted, ${counts.unexpected} unexpected`);
    }
  }
  for (const name of unknown) console.log(`UNKNOWN ${name}\n  remove it from exceptions.json`);
  if (verdicts.length === 0) console.log(`No case matches ${filter}.`);
  return verdicts.length > 0 && unknown.size === 0 && !verdicts.includes('unexpected');
}

const [corpus, filter = ''] = process.argv.slice(2);
if (corpus === undefined) {
  console.error(USAGE);
  process.exitCode = 2;
} else {
  // npm runs scripts from the package's root, and says here where the user was.
  process.exitCode = (await main(resolve(process.env.INIT_CWD ?? '.', corpus), filter).finally(closePlayground))
    ? 0
    : 1;
}
