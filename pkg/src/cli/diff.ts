import { EngineError, type Diagnostic } from '../hosts/node.js';
import { diff as compare, type Difference } from '../verify/node.js';
import { diagnosticLines, Exit, maxStates, parse, read, refuseModels, split, UsageError } from './command.js';
import { print } from './terminal.js';

const HELP = `Usage: bpmn-wasm diff OLD NEW [options]

Tries to migrate an instance of OLD to NEW in every position in which it can wait. Prints each reason for a refusal as
file:line:column, with a position that has it.

Options
  --map OLD_ID=NEW_ID      The new id of an element; repeat it for more. With no new id, the element has no counterpart
  --max-states N           Give up after so many states; the default is 10000
  --json                   Print the result as one JSON object

Exit codes
  0  Every position can be migrated
  1  Some cannot, or a file is no model
  2  Wrong usage, or a file cannot be read
  3  Unknown: the search was cut short`;

export async function diff(args: string[]): Promise<Exit> {
  const { values, positionals: paths } = parse(args, HELP, {
    map: { type: 'string', multiple: true },
    'max-states': { type: 'string' },
    json: { type: 'boolean' },
  });
  if (paths.length !== 2) throw new UsageError('diff needs two files: the old model and the new one');
  const pairs = (values.map ?? []).map((pair) => split(pair, '--map needs OLD_ID=NEW_ID'));
  const map = Object.fromEntries(pairs.map(([from, to]) => [from, to === '' ? null : to]));
  const options = { map, maxStates: maxStates(values['max-states']) };
  const [before, after] = await Promise.all(paths.map(read));
  const fileOf = ({ details }: Pick<Diagnostic, 'details'>): string => paths[Number(details?.source ?? 0)]!;

  let result: Difference;
  try {
    result = await compare(before!, after!, options);
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return refuseModels(fileOf(error), error, values.json);
  }

  const { refusals, positions, isCutShort } = result;
  if (values.json) {
    print(JSON.stringify({ ...result, refusals: refusals.map((refusal) => ({ file: fileOf(refusal), ...refusal })) }));
  } else {
    for (const refusal of refusals) {
      for (const line of diagnosticLines(fileOf(refusal), { errors: [refusal], warnings: [] })) print(line);
      if (refusal.waitingAt.length === 0) continue;
      const others = refusal.positions > 1 ? `, and in ${refusal.positions - 1} more` : '';
      print(`  in the position ${refusal.waitingAt.join(' + ')}${others}`);
    }
    const verdict = refusals.length > 0 ? 'some instances would be refused' : 'no refusals';
    print(
      `${paths.join(' to ')}: ${verdict} (${positions} positions${isCutShort ? '; the search was cut short' : ''})`,
    );
  }
  if (refusals.length > 0) return Exit.Failure;
  return isCutShort ? Exit.Unfinished : Exit.Success;
}
