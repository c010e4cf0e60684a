import { createEngine, EngineError, type Engine, type Instance, type Variables } from '../hosts/node.js';
import { drive, SkippingClock } from './autopilot.js';
import { Exit, parse, parseVariable, UsageError } from './command.js';
import { deployFile, findDuplicates, isRefused, warnOfMissing, type ModelFile } from './files.js';
import { jsonReport, textReport } from './report.js';

const HELP = `Usage: bpmn-wasm run FILE… [OPTION]…

Runs a process, and prints its trace, its final variables and what it still awaits.
Jobs and user tasks are completed with no result, and time skips ahead to each timer.
Give the files of its decisions and called processes too, in any order.

Options
  --var NAME=VALUE   Set a variable. VALUE is read as JSON, or else as text. Repeatable
  --process ID       The process to start, if not the only one that no other calls
  --start-event ID   The start event to begin at, when the process has several
  --max-rounds N     Stop after N rounds of completing tasks or skipping time (default 1000)
  --json             Print one JSON object instead of the trace

Exit codes
  0  The instance completed or terminated
  1  A model has errors, or the instance failed
  2  Wrong usage, or a file cannot be read
  3  The instance is still waiting, or --max-rounds was reached`;

const OPTIONS = {
  var: { type: 'string', multiple: true },
  process: { type: 'string' },
  'start-event': { type: 'string' },
  'max-rounds': { type: 'string', default: '1000' },
  json: { type: 'boolean' },
} as const;

export async function run(args: string[]): Promise<Exit> {
  const { values, positionals: paths } = parse(args, HELP, OPTIONS);
  if (paths.length === 0) throw new UsageError('run needs at least one file');
  const rounds = values['max-rounds'];
  if (!/^\d+$/.test(rounds)) throw new UsageError(`--max-rounds needs a whole number, found ${rounds}`);
  const variables = Object.fromEntries((values.var ?? []).map(parseVariable));
  const report = values.json ? jsonReport() : textReport();

  const clock = new SkippingClock();
  const engine = await createEngine({ clock });
  try {
    const files = await deployAll(engine, paths);
    report.deployed(files);
    if (files.some(isRefused)) return Exit.Failure;

    engine.subscribe((event) => report.step(event));
    const instance = start(engine, chooseProcess(files, values.process), variables, values['start-event']);
    const stopped = !(await drive(engine, clock, instance, Number(rounds), (action) => report.step(action)));

    const { status, error: fault } = instance;
    const error = fault && { code: fault.code, message: fault.message, elementId: fault.elementId };
    report.ended({ status, variables: instance.variables, error, waiting: engine.waiting(), stopped });
    if (status === 'failed') return Exit.Failure;
    return status === 'active' || stopped ? Exit.Unfinished : Exit.Success;
  } finally {
    await engine.close();
  }
}

/** Gives the same engine whatever the order of the paths. */
async function deployAll(engine: Engine, paths: string[]): Promise<ModelFile[]> {
  const files: ModelFile[] = [];
  for (const path of [...paths].sort()) files.push(await deployFile(engine, path));
  const [duplicate] = findDuplicates(files);
  if (duplicate) throw new UsageError(`${duplicate[0].path}: ${duplicate[1].message}`);
  warnOfMissing(files);
  return files;
}

/** Without a wish, it is the only process that no other calls. */
function chooseProcess(files: ModelFile[], wanted: string | undefined): string {
  const processes = files.flatMap((file) => file.processes);
  if (processes.length === 0) throw new UsageError('there is no process to run');
  const called = new Set<string | undefined>();
  for (const { id, references } of processes) {
    for (const { kind, name } of references) if (kind === 'process' && name !== id) called.add(name);
  }
  const ids = processes.map(({ id }) => id);
  const [chosen, ...others] = ids.filter((id) => (wanted === undefined ? !called.has(id) : id === wanted));
  if (chosen !== undefined && others.length === 0) return chosen;
  throw new UsageError(`choose a process with --process: ${ids.join(', ')}`);
}

/** A fault of the model fails the instance, so what `start` throws is about the arguments. */
function start(engine: Engine, processId: string, variables: Variables, startEvent: string | undefined): Instance {
  try {
    return engine.start(processId, variables, { startEvent });
  } catch (cause) {
    throw cause instanceof EngineError ? new UsageError(cause.message, { cause }) : cause;
  }
}
