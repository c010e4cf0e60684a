import {
  createEngine,
  EngineError,
  type Deployment,
  type Engine,
  type Instance,
  type Variables,
} from '../hosts/node.js';
import { drive, SkippingClock } from './autopilot.js';
import { deployFile, Exit, parse, parseVariable, UsageError } from './command.js';
import { jsonReport, textReport } from './report.js';

const HELP = `Usage: bpmn-wasm run FILE [OPTION]…

Runs a process, and prints its trace, its final variables and what it still awaits.
Jobs and user tasks are completed with no result, and time skips ahead to each timer.

Options
  --var NAME=VALUE   Set a variable. VALUE is read as JSON, or else as text. Repeatable
  --process ID       The process to start, when the file has several
  --start-event ID   The start event to begin at, when the process has several
  --max-rounds N     Stop after N rounds of completing tasks or skipping time (default 1000)
  --json             Print one JSON object instead of the trace

Exit codes
  0  The instance completed or terminated
  1  The model has errors, or the instance failed
  2  Wrong usage, or the file cannot be read
  3  The instance is still waiting, or --max-rounds was reached`;

const OPTIONS = {
  var: { type: 'string', multiple: true },
  process: { type: 'string' },
  'start-event': { type: 'string' },
  'max-rounds': { type: 'string', default: '1000' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

export async function run(args: string[]): Promise<Exit> {
  const { values, positionals } = parse({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(HELP);
    return Exit.Success;
  }
  const [file, ...surplus] = positionals;
  if (file === undefined || surplus.length > 0) throw new UsageError(`run needs one file, found ${positionals.length}`);
  const rounds = values['max-rounds'];
  if (!/^\d+$/.test(rounds)) throw new UsageError(`--max-rounds needs a whole number, found ${rounds}`);
  const variables = Object.fromEntries((values.var ?? []).map(parseVariable));
  const report = values.json ? jsonReport() : textReport(file);

  const clock = new SkippingClock();
  const engine = await createEngine({ clock });
  try {
    const verdict = await deployFile(engine, file);
    report.deployed(verdict);
    if (!verdict.processes) return Exit.Failure;

    engine.subscribe((event) => report.step(event));
    const instance = start(engine, chooseProcess(verdict.processes, values.process), variables, values['start-event']);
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

function chooseProcess(processes: Deployment['processes'], wanted: string | undefined): string {
  const [chosen, ...others] = processes.filter(({ id }) => wanted === undefined || id === wanted);
  if (chosen && others.length === 0) return chosen.id;
  if (processes.length === 0) throw new UsageError('the file has no process to run');
  throw new UsageError(`choose a process with --process: ${processes.map(({ id }) => id).join(', ')}`);
}

/** A fault of the model fails the instance, so what `start` throws is about the arguments. */
function start(engine: Engine, processId: string, variables: Variables, startEvent: string | undefined): Instance {
  try {
    return engine.start(processId, variables, { startEvent });
  } catch (cause) {
    throw cause instanceof EngineError ? new UsageError(cause.message, { cause }) : cause;
  }
}
