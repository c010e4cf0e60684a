// A user's project: the files of app/, with the packed tarball installed.
import { execFile, execSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { root } from '../../scripts/shell.js';

/** What app/exercise.js gives on every host. */
export const EXPECTED = { steps: ['review', 'ship'], refusedWithEngineError: true, simulatedReviews: 5 };
/** Only so that a hang ends; no test comes near it. */
export const PATIENCE = 240_000;

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const project = realpathSync(mkdtempSync(join(tmpdir(), 'bpmn-wasm-app-')));
process.on('exit', () => rmSync(project, { recursive: true, force: true }));

export const npm = (args, cwd) => execSync(`npm ${args}`, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();
export const tarball = join(project, npm(`pack --silent --ignore-scripts --pack-destination "${project}"`, root));
cpSync(here('app'), project, { recursive: true });
writeFileSync(join(project, 'package.json'), '{ "name": "app", "private": true, "type": "module" }');
npm(`install --offline --no-audit --no-fund "${tarball}"`, project);

const env = {
  ...process.env,
  NO_COLOR: '1',
  DENO_NO_UPDATE_CHECK: '1',
  DENO_DIR: join(project, '.deno'),
  DO_NOT_TRACK: '1',
};

/** Runs a program in the project. If it fails, the error holds what it printed. */
export const run = (program, ...args) =>
  promisify(execFile)(program, args, { cwd: project, env, timeout: PATIENCE }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
