import { EngineError, type Diagnostic } from '../hosts/node.js';
import { verify as explore, type Finding, type Verification, type VerifyOptions } from '../verify/node.js';
import { diagnosticLines, Exit, maxStates, parse, read, refuseModels, UsageError } from './command.js';
import { print } from './terminal.js';

const HELP = `Usage: bpmn-wasm verify FILE… [options]

Explores every run that the models can have, whatever their data, and prints each deadlock, livelock and doubled token
as file:line:column, with the run that leads to it. Several files are verified together, so that calls and messages
reach from one to another.

Options
  --process ID             Explore only this process, and those that it calls
  --inclusive-join RULE    conservative (the default) or standard
  --max-states N           Give up after so many states; the default is 100000
  --json                   Print the result as one JSON object

Exit codes
  0  Sound; there may be warnings
  1  Unsound, or a file is no model
  2  Wrong usage, or a file cannot be read
  3  Unknown: the search was cut short`;

const EXITS = { sound: Exit.Success, unsound: Exit.Failure, unknown: Exit.Unfinished };

export async function verify(args: string[]): Promise<Exit> {
  const { values, positionals: paths } = parse(args, HELP, {
    process: { type: 'string' },
    'inclusive-join': { type: 'string' },
    'max-states': { type: 'string' },
    json: { type: 'boolean' },
  });
  if (paths.length === 0) throw new UsageError('verify needs at least one file');
  const options = {
    process: values.process,
    inclusiveJoin: inclusiveJoin(values['inclusive-join']),
    maxStates: maxStates(values['max-states']),
  };
  const sources = await Promise.all(paths.map(read));
  const fileOf = ({ details }: Pick<Diagnostic, 'details'>): string => paths[Number(details?.source ?? 0)]!;

  let result: Verification;
  try {
    result = await explore(sources, options);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    if (error.code === 'NOT_FOUND') throw new UsageError(error.message, { cause: error });
    return refuseModels(fileOf(error), error, values.json);
  }

  if (values.json) {
    const findings = result.findings.map((finding) => ({ file: fileOf(finding), ...finding }));
    print(JSON.stringify({ ...result, findings }));
    return EXITS[result.verdict];
  }
  for (const finding of result.findings) printFinding(fileOf(finding), finding);
  // They qualify a proof. A run that goes wrong needs none of them.
  if (result.verdict !== 'unsound') for (const { message } of result.assumptions) print(`assuming: ${message}`);
  const advice = result.verdict === 'unknown' ? '; the search was cut short' : '';
  print(`${paths.join(', ')}: ${result.verdict} (${result.states} states${advice})`);
  return EXITS[result.verdict];
}

function printFinding(file: string, finding: Finding): void {
  const [errors, warnings] = finding.severity === 'error' ? [[finding], []] : [[], [finding]];
  for (const line of diagnosticLines(file, { errors, warnings })) print(line);
  if (finding.trace?.length) print(`  trace: ${finding.trace.map(({ elementId }) => elementId).join(', ')}`);
}

function inclusiveJoin(given: string | undefined): VerifyOptions['inclusiveJoin'] {
  if (given === undefined || given === 'conservative' || given === 'standard') return given;
  throw new UsageError(`--inclusive-join needs conservative or standard, found ${given}`);
}
