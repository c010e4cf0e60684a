import { writeFile } from 'node:fs/promises';
import { diagnosticLines, Exit, parse, UsageError } from './command.js';
import { declarationLines } from './declaration.js';
import { examineFile, isRefused, type ModelFile } from './files.js';
import { complain, escape, print } from './terminal.js';

const HELP = `Usage: bpmn-wasm types FILE… [--out FILE]

Prints the TypeScript type Models, with the process ids, job types, messages, signals and decisions of the files.
With createEngine<Models>(), a misspelt name does not compile.

Options
  --out FILE   Write it to this .ts, .mts or .cts file, unless a model has errors

Exit codes
  0  The type is written
  1  A model has errors
  2  Wrong usage, or a file cannot be read or written`;

const COMPUTED: Record<string, string | undefined> = {
  job: 'job type',
  message: 'message name',
  signal: 'signal name',
};

export async function types(args: string[]): Promise<Exit> {
  const { values, positionals: paths } = parse(args, HELP, { out: { type: 'string' } });
  const { out } = values;
  // Otherwise `--out models/*.bpmn` would overwrite the first model.
  if (out !== undefined && !/\.[cm]?ts$/.test(out)) throw new UsageError(`--out needs a TypeScript file, found ${out}`);
  if (paths.length === 0) throw new UsageError('types needs at least one file');

  const files: ModelFile[] = [];
  for (const path of paths) files.push(await examineFile(path));
  for (const file of files) {
    const verdict = { errors: file.errors, warnings: computedNames(file) };
    for (const line of diagnosticLines(file.path, verdict)) complain(line);
  }
  if (files.some(isRefused)) return Exit.Failure;

  const lines = declarationLines(files);
  if (out === undefined) for (const line of lines) print(line);
  else await save(out, lines);
  return Exit.Success;
}

function computedNames({ processes }: ModelFile): ModelFile['warnings'] {
  const warnings: ModelFile['warnings'] = [];
  for (const { kind, name, ...place } of processes.flatMap(({ references }) => references)) {
    const subject = COMPUTED[kind];
    if (name !== undefined || subject === undefined) continue;
    warnings.push({
      code: 'COMPUTED_NAME',
      message: `this ${subject} is computed, so any ${subject} compiles`,
      ...place,
    });
  }
  return warnings;
}

async function save(path: string, lines: string[]): Promise<void> {
  try {
    await writeFile(path, `${lines.map(escape).join('\n')}\n`);
  } catch (cause) {
    throw new UsageError(`cannot write ${path}: ${(cause as Error).message}`, { cause });
  }
}
