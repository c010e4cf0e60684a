#!/usr/bin/env node
import { createRequire } from 'node:module';
import { check } from './check.js';
import { Exit, HelpRequest, UsageError } from './command.js';
import { diff } from './diff.js';
import { run } from './run.js';
import { simulate } from './simulate.js';
import { complain, print } from './terminal.js';
import { types } from './types.js';
import { verify } from './verify.js';

const HELP = `Usage: bpmn-wasm COMMAND

  run FILE…       Run a process, and print its trace and final variables
  simulate FILE   Run a model or a sketch many times, and print how the runs ended
  check FILE…     Print the errors and warnings of models
  verify FILE…    Prove a model sound, or print the run that breaks it
  diff OLD NEW    Print the positions in which an instance could not migrate
  types FILE…     Print the names in models as a TypeScript type

  -h, --help      Show this help; after a command, its options and exit codes
  --version       Show the version`;

async function main([command, ...args]: string[]): Promise<Exit> {
  switch (command) {
    case 'run':
      return run(args);
    case 'simulate':
      return simulate(args);
    case 'check':
      return check(args);
    case 'verify':
      return verify(args);
    case 'diff':
      return diff(args);
    case 'types':
      return types(args);
    case '--help':
    case '-h':
      console.log(HELP);
      return Exit.Success;
    case '--version':
      print((createRequire(import.meta.url)('../../../package.json') as { version: string }).version);
      return Exit.Success;
    default:
      throw new UsageError(
        `expected run, simulate, check, verify, diff or types, found ${command ?? 'nothing'}; see bpmn-wasm --help`,
      );
  }
}

// A reader such as `head` may leave before the trace ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv.slice(2)).then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    if (error instanceof HelpRequest) return console.log(error.message);
    if (!(error instanceof UsageError)) throw error;
    complain(`bpmn-wasm: ${error.message}`);
    process.exitCode = Exit.Usage;
  },
);
