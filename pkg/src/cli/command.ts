// What the commands share: exit codes, arguments, and reading and judging a file.
import { readFile } from 'node:fs/promises';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import type { Diagnostic, EngineError } from '../hosts/node.js';
import { complain, print } from './terminal.js';

export const Exit = { Success: 0, Failure: 1, Usage: 2, Unfinished: 3 } as const;
export type Exit = (typeof Exit)[keyof typeof Exit];

/** The command line is wrong, or names a file that cannot be read. */
export class UsageError extends Error {}

/** The user has asked for a command's help in place of its work. The message is that help. */
export class HelpRequest extends Error {}

type Options = NonNullable<ParseArgsConfig['options']>;
type Parsed<T extends Options> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

/** Every command takes files and `--help`, beside its own options. */
export function parse<const T extends Options>(args: string[], help: string, own: T): Parsed<T> {
  const options: Options = { ...own, help: { type: 'boolean', short: 'h' } };
  let parsed;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (cause) {
    throw new UsageError((cause as Error).message.replaceAll('\n', ' '), { cause });
  }
  if (parsed.values.help) throw new HelpRequest(help);
  return parsed as Parsed<T>;
}

/** Splits NAME=VALUE. */
export function split(assignment: string, need: string): [string, string] {
  const equals = assignment.indexOf('=');
  if (equals < 1) throw new UsageError(`${need}, found ${assignment}`);
  return [assignment.slice(0, equals), assignment.slice(equals + 1)];
}

export function parseVariable(assignment: string): [string, unknown] {
  const [name, text] = split(assignment, '--var needs NAME=VALUE');
  try {
    return [name, JSON.parse(text)];
  } catch {
    return [name, text];
  }
}

export function maxStates(given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  if (/^[1-9]\d*$/.test(given) && Number(given) <= 10_000_000) return Number(given);
  throw new UsageError(`--max-states needs a whole number from 1 to 10000000, found ${given}`);
}

/** A file with errors was refused. */
export interface Verdict {
  errors: Diagnostic[];
  warnings: Diagnostic[];
}

export function read(file: string): Promise<Uint8Array> {
  return readFile(file).catch((cause: Error) => {
    throw new UsageError(`cannot read ${file}: ${cause.message}`, { cause });
  });
}

export function refusal({ diagnostics, code, message }: EngineError): Verdict {
  return { errors: diagnostics.length > 0 ? diagnostics : [{ code, message }], warnings: [] };
}

/** One line each, in the form that editors link to. */
export function diagnosticLines(file: string, { errors, warnings }: Verdict): string[] {
  const describe = (severity: string, { line, column, code, message, elementId }: Diagnostic): string => {
    const position = [file, line, column].filter((part) => part !== undefined).join(':');
    return `${position}: ${severity} ${code}: ${message}${elementId ? ` [${elementId}]` : ''}`;
  };
  return [...errors.map((error) => describe('error', error)), ...warnings.map((one) => describe('warning', one))];
}

/** Tells why a search could not begin. */
export function refuseModels(file: string, error: EngineError, asJson = false): Exit {
  const refused = refusal(error);
  if (asJson) print(JSON.stringify({ verdict: 'invalid', errors: refused.errors.map((one) => ({ file, ...one })) }));
  else for (const line of diagnosticLines(file, refused)) complain(line);
  return Exit.Failure;
}
