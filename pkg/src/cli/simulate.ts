import { EngineError } from '../hosts/node.js';
import { simulate as simulateRuns, type DurationRange, type SimulateOptions } from '../simulate/node.js';
import { diagnosticLines, Exit, parse, parseVariable, read, refusal, split, UsageError } from './command.js';
import { summaryLines } from './summary.js';
import { complain, print } from './terminal.js';

const HELP = `Usage: bpmn-wasm simulate FILE [OPTION]…

Runs a model or a sketch many times, and prints how the runs ended, how long they took and where the tokens went.
A TIME is milliseconds, a duration such as PT10M, or a range such as PT5M..PT1H.

Options
  --runs N              How many (default 1000)
  --seed N              The same seed gives the same result (default 1)
  --weight FLOW=N       A flow's weight, or its probability where several may be taken. Repeatable
  --duration ID=TIME    How long a task takes, or an event takes to come. Repeatable
  --task-duration TIME  For all other tasks (default 0)
  --chance EVENT=P      The probability, from 0 to 1, that an event comes from outside. Repeatable
  --var NAME=VALUE      Set a variable. VALUE is read as JSON, or else as text. Repeatable
  --process ID          Start only this process
  --start-event ID      Always begin at this start event
  --max-steps N         Cut a run off after N elements (default 10000)
  --json                Print one JSON object instead of the tables

Exit codes
  0  Every run completed or terminated
  1  The file is not BPMN, or a run failed
  2  Wrong usage, or the file cannot be read
  3  A run was stuck, still waiting or cut off`;

const OPTIONS = {
  runs: { type: 'string' },
  seed: { type: 'string' },
  weight: { type: 'string', multiple: true },
  duration: { type: 'string', multiple: true },
  'task-duration': { type: 'string' },
  chance: { type: 'string', multiple: true },
  var: { type: 'string', multiple: true },
  process: { type: 'string' },
  'start-event': { type: 'string' },
  'max-steps': { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** So that a refusal names what the user typed. */
const FLAGS: Record<string, keyof typeof OPTIONS> = {
  weights: 'weight',
  durations: 'duration',
  taskDuration: 'task-duration',
  chances: 'chance',
  startEvent: 'start-event',
  maxSteps: 'max-steps',
};

export async function simulate(args: string[]): Promise<Exit> {
  const { values, positionals } = parse({ args, options: OPTIONS, allowPositionals: true });
  if (values.help) {
    console.log(HELP);
    return Exit.Success;
  }
  const [file, ...surplus] = positionals;
  if (file === undefined || surplus.length > 0) {
    throw new UsageError(`simulate needs one file, found ${positionals.length}`);
  }
  const optional = <T>(flag: 'runs' | 'seed' | 'task-duration' | 'max-steps', reader: Reader<T>): T | undefined =>
    values[flag] === undefined ? undefined : reader(values[flag], flag);
  const byId = <T>(flag: 'weight' | 'duration' | 'chance', reader: Reader<T>): Record<string, T> => {
    const pairs = (values[flag] ?? []).map((assignment) => split(assignment, `--${flag} needs ID=VALUE`));
    return Object.fromEntries(pairs.map(([id, text]) => [id, reader(text, flag)]));
  };
  const options: SimulateOptions = {
    runs: optional('runs', number),
    seed: optional('seed', number),
    weights: byId('weight', number),
    durations: byId('duration', range),
    taskDuration: optional('task-duration', range),
    chances: byId('chance', number),
    variables: Object.fromEntries((values.var ?? []).map(parseVariable)),
    process: values.process,
    startEvent: values['start-event'],
    maxSteps: optional('max-steps', number),
  };

  try {
    const result = await simulateRuns(await read(file), options);
    if (values.json) print(JSON.stringify(result));
    else {
      for (const line of diagnosticLines(file, { errors: [], warnings: result.warnings })) complain(line);
      for (const line of summaryLines(result)) print(line);
    }
    if (result.endings.some(({ kind }) => kind === 'failed')) return Exit.Failure;
    const allEnded = result.endings.every(({ kind }) => kind === 'completed' || kind === 'terminated');
    return allEnded ? Exit.Success : Exit.Unfinished;
  } catch (cause) {
    if (!(cause instanceof EngineError)) throw cause;
    if (cause.code === 'INVALID_ARGUMENT') throw new UsageError(withFlag(cause), { cause });
    if (values.json) print(JSON.stringify({ status: 'invalid', ...refusal(cause) }));
    else for (const line of diagnosticLines(file, refusal(cause))) complain(line);
    return Exit.Failure;
  }
}

/** Gives the message with the flag in place of the option that it stands for. */
function withFlag({ message, details }: EngineError): string {
  const [argument, name] = typeof details?.option === 'string' ? details.option.split('.') : [];
  if (argument !== 'options' || name === undefined) return message;
  const flag = `--${FLAGS[name] ?? name}`;
  return message.replace(`options.${name}.`, `${flag} `).replace(`options.${name}`, flag);
}

type Reader<T> = (text: string, flag: string) => T;

const NUMBER = /^(\d+|\d*\.\d+)$/;

function number(text: string, flag: string): number {
  if (!NUMBER.test(text)) throw new UsageError(`--${flag} needs a number, found ${text}`);
  return Number(text);
}

function range(text: string, flag: string): DurationRange {
  const [min = '', max, ...surplus] = text.split('..').map((part) => (NUMBER.test(part) ? Number(part) : part));
  if (surplus.length > 0) throw new UsageError(`--${flag} needs TIME or TIME..TIME, found ${text}`);
  return max === undefined ? min : { min, max };
}
