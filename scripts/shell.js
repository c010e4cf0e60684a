// Runs programs from the repository's root. Like all of this folder, it works before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** @typedef {import('node:child_process').SpawnSyncOptions} Options */

/** @type {(message: string) => never} */
export const fail = (message) => {
  console.error(message);
  process.exit(1);
};

/**
 * Ends this process if the program fails.
 * @type {(program: string, args: string[], options?: Options) => void}
 */
export const run = (program, args, options) => {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) fail(`Failed: ${program} ${args.join(' ')}${error ? `\n${error.message}` : ''}`);
};

/**
 * Starts a program that works while this process runs others. The function that it returns waits for the program, and
 * ends this process if the program failed.
 * @type {(program: string, args: string[]) => () => Promise<void>}
 */
export const runBeside = (program, args) => {
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 'inherit', 'inherit'] });
  const ended = once(child, 'exit');
  process.on('exit', () => child.kill());
  return async () => {
    const [status] = await ended;
    if (status !== 0) fail(`Failed: ${program} ${args.join(' ')}`);
  };
};

/**
 * What the program printed, or undefined if it is missing or failed.
 * @type {(program: string, args: string[]) => string | undefined}
 */
export const ask = (program, args) => {
  const { status, stdout } = spawnSync(program, args, { cwd: root, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
};

/** @type {(args: string[], options?: Options) => void} */
export const node = (args, options) => run(process.execPath, args, options);

/**
 * On Windows npm is a batch file, which only a shell can start.
 * @type {(args: string[], folder: string, env?: NodeJS.ProcessEnv) => void}
 */
export const npm = (args, folder, env) =>
  run('npm', args, { cwd: folder, env: { ...process.env, ...env }, shell: process.platform === 'win32' });

/** @type {(project: string) => void} */
export const tsc = (project) => node([join('node_modules', 'typescript', 'bin', 'tsc'), '--project', project]);

/** @type {(folder: string) => string[]} */
export const testsIn = (folder) =>
  readdirSync(join(root, 'tests', folder))
    .filter((file) => file.endsWith('.test.js'))
    .map((file) => join('tests', folder, file));
