import { createEngine } from '../hosts/node.js';
import { deployFile, diagnosticLines, Exit, parse, UsageError } from './command.js';
import { complain, print } from './terminal.js';

const HELP = `Usage: bpmn-wasm check FILE… [--simulate]

Prints the errors and warnings of each BPMN or DMN file as file:line:column. Nothing is run.

Options
  --simulate   Check it as a sketch: what simulation can work around is only a warning

Exit codes
  0  No errors; there may be warnings
  1  A model has errors
  2  Wrong usage, or a file cannot be read`;

export async function check(args: string[]): Promise<Exit> {
  const { values, positionals: files } = parse({
    args,
    allowPositionals: true,
    options: { simulate: { type: 'boolean' }, help: { type: 'boolean', short: 'h' } },
  });
  if (values.help) {
    console.log(HELP);
    return Exit.Success;
  }
  if (files.length === 0) throw new UsageError('check needs at least one file');

  let worst: Exit = Exit.Success;
  for (const file of files) {
    const code = await checkFile(file, values.simulate);
    if (code > worst) worst = code;
  }
  return worst;
}

async function checkFile(file: string, simulate: boolean | undefined): Promise<Exit> {
  const engine = await createEngine({ clock: 'manual' });
  try {
    const verdict = await deployFile(engine, file, { simulate });
    const lines = diagnosticLines(file, verdict);
    for (const line of lines.length > 0 ? lines : [`${file}: ok`]) print(line);
    return verdict.processes ? Exit.Success : Exit.Failure;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    complain(`bpmn-wasm: ${error.message}`);
    return Exit.Usage;
  } finally {
    await engine.close();
  }
}
