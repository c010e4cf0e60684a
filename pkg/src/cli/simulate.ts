import { appendFileSync, writeFileSync } from 'node:fs';
import { extname } from 'node:path';
import { EngineError, type Diagnostic } from '../hosts/node.js';
import { describeSimulation, simulate as simulateRuns } from '../simulate/node.js';
import type { SimulateOptions, Simulation } from '../simulate/node.js';
import { diagnosticLines, Exit, parse, read, refusal, UsageError } from './command.js';
import { needsFile, optionsOf, SCENARIO_FLAGS, withFlag } from './scenario.js';
import { summaryLines } from './summary.js';
import { complain, print } from './terminal.js';

const HELP = `Usage: bpmn-wasm simulate FILE [CALLED FILE]… [OPTION]…

Runs a model or a sketch many times, and prints how the runs ended, how long they took and where the tokens went.
With pools and arrivals, it also prints how long the tasks waited and how busy the pools were.
The other files hold the processes and decisions that it calls. Each option overrules the file's own setting.

A TIME is milliseconds, a duration such as PT10M, a range such as PT5M..PT1H, a triangle such as PT5M..PT10M..PT1H,
exponential:MEAN, normal:MEAN,DEVIATION or logNormal:MEAN,DEVIATION.
HOURS are written like "MON-FRI 09:00-12:00,13:00-17:00; SAT 09:00-12:00".

Options
  --runs N                 How many (default 1000)
  --seed N                 The same seed gives the same result (default 1)
  --weight FLOW=N          A flow's weight, or its probability where several may be taken. Repeatable
  --duration ID=TIME       How long a task takes, or an event takes to come. Repeatable
  --task-duration TIME     For all other tasks (default 0)
  --chance EVENT=P         The probability, from 0 to 1, that an event comes from outside. Repeatable
  --var NAME=VALUE         Set a variable. VALUE is read as JSON, or else as text. Repeatable
  --process ID             Start only this process
  --start-event ID         Always begin at this start event
  --max-steps N            Cut a run off after N elements (default 10000)
  --settings bw|bimp|none  Which of the file's settings count (default bw)
  --log FILE               Write an event log. The name must end in .csv or .xes
  --json                   Print one JSON object instead of the tables

Queues
  --arrivals TIME          The time from one case to the next
  --pool NAME=COUNT        So many do the tasks of the lane or candidate group with this name. Repeatable
  --pool-tasks NAME=ID,…   The pool does these tasks instead. Repeatable
  --pool-cost NAME=N       What an hour of one member costs. Repeatable
  --priority ID=N          A pool takes the task with the highest first (default 50). Repeatable
  --hours HOURS            When cases arrive and all pools work
  --arrival-hours HOURS    When cases arrive
  --pool-hours NAME=HOURS  When one pool works. Repeatable
  --holiday DATE           A day without hours, such as 2030-12-25. Repeatable
  --time-zone NAME         The zone of the hours and the timers, such as Europe/Berlin (default UTC)
  --now DATE               When the simulation begins, such as 2030-01-07T09:00
  --warm-up N              Leave the first N cases out of the figures
  --replications N         Repeat all N times, for confidence intervals

Exit codes
  0  Every run completed or terminated
  1  A file is not BPMN or has a wrong setting, or a run failed
  2  Wrong usage, or a file cannot be read or written
  3  A run was stuck, still waiting or cut off, or a pool is overloaded`;

const OPTIONS = {
  ...SCENARIO_FLAGS,
  log: { type: 'string' },
  json: { type: 'boolean' },
} as const;

export async function simulate(args: string[]): Promise<Exit> {
  const { values, positionals: files } = parse(args, HELP, OPTIONS);
  if (files.length === 0) throw new UsageError('simulate needs a file');
  const log = values.log === undefined ? undefined : logTo(values.log);
  const sources = await Promise.all(files.map(read));

  try {
    const settings = values.settings as SimulateOptions['settings'];
    const file = needsFile(values) ? (await describeSimulation(sources, { settings })).scenario : {};
    const result = await simulateRuns(sources, { ...optionsOf(values, file), log });
    if (values.json) print(JSON.stringify(result));
    else {
      report(files, 'warnings', [...result.warnings, ...(result.notes ?? [])]);
      for (const line of summaryLines(result)) print(line);
    }
    return exitOf(result);
  } catch (cause) {
    if (!(cause instanceof EngineError)) throw cause;
    if (cause.code === 'INVALID_ARGUMENT') throw new UsageError(withFlag(cause.message), { cause });
    if (values.json) print(JSON.stringify({ status: 'invalid', ...refusal(cause) }));
    else report(files, 'errors', refusal(cause).errors);
    return Exit.Failure;
  }
}

function exitOf({ endings, overloaded, aborted }: Simulation): Exit {
  if (endings.some(({ kind }) => kind === 'failed')) return Exit.Failure;
  const allEnded = endings.every(({ kind }) => kind === 'completed' || kind === 'terminated');
  return allEnded && !overloaded && !aborted ? Exit.Success : Exit.Unfinished;
}

function report(files: string[], severity: 'errors' | 'warnings', diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const file = files[Number(diagnostic.details?.source ?? 0)]!;
    for (const line of diagnosticLines(file, { errors: [], warnings: [], [severity]: [diagnostic] })) complain(line);
  }
}

/** An older log is replaced only once there is something to write, and so outlasts a mistyped option. */
function logTo(path: string): SimulateOptions['log'] {
  const format = extname(path).slice(1).toLowerCase();
  if (format !== 'csv' && format !== 'xes') throw new UsageError(`--log needs a .csv or .xes file, found ${path}`);
  let hasBegun = false;
  const write = (text: string): void => {
    try {
      (hasBegun ? appendFileSync : writeFileSync)(path, text);
    } catch (cause) {
      throw new UsageError(`cannot write ${path}: ${(cause as Error).message}`, { cause });
    }
    hasBegun = true;
  };
  return { format, write };
}
