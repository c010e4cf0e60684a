import { diagnosticLines, Exit, parse, UsageError } from './command.js';
import { examineFile, findDuplicates, isRefused, warnOfMissing, type ModelFile } from './files.js';
import { complain, print } from './terminal.js';

const HELP = `Usage: bpmn-wasm check FILE… [--simulate]

Prints the errors and warnings of each BPMN or DMN file as file:line:column. Nothing is run.
With several files, it also warns of a called process or decision that none defines, and of one that two define.

Options
  --simulate   Check it as a sketch: what simulation can work around is only a warning

Exit codes
  0  No errors; there may be warnings
  1  A model has errors
  2  Wrong usage, or a file cannot be read`;

export async function check(args: string[]): Promise<Exit> {
  const { values, positionals: paths } = parse(args, HELP, { simulate: { type: 'boolean' } });
  if (paths.length === 0) throw new UsageError('check needs at least one file');

  const files: ModelFile[] = [];
  for (const path of paths) {
    try {
      files.push(await examineFile(path, { simulate: values.simulate }));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      complain(`bpmn-wasm: ${error.message}`);
    }
  }
  const allAreRead = files.length === paths.length;
  // One file is checked by itself, and is not expected to hold all that it calls.
  if (allAreRead && files.length > 1) warnOfMissing(files);
  for (const [file, duplicate] of findDuplicates(files)) file.warnings.push(duplicate);

  for (const file of files) {
    const lines = diagnosticLines(file.path, file);
    for (const line of lines.length > 0 ? lines : [`${file.path}: ok`]) print(line);
  }
  if (!allAreRead) return Exit.Usage;
  return files.some(isRefused) ? Exit.Failure : Exit.Success;
}
