// Installs what is missing, and does nothing otherwise.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ask, fail, npm, root, run } from './shell.js';

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** @typedef {Record<string, { version?: string, optional?: boolean } | undefined>} Packages */

/** @type {(lockFile: string) => Packages} */
const packagesIn = (lockFile) => (existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {});

/** @type {(folder: string) => void} */
export const installPackages = (folder) => {
  const wanted = packagesIn(join(folder, 'package-lock.json'));
  const present = packagesIn(join(folder, 'node_modules', '.package-lock.json'));
  const outdated = Object.entries(wanted).some(
    ([path, entry]) => path !== '' && !entry?.optional && entry?.version !== present[path]?.version,
  );
  // Without --ignore-scripts, npm would start this build again through `prepare`.
  if (outdated) npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
};

/** @type {() => void} */
export const installWasmTarget = () => {
  const library = ask('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  if (library === undefined) fail('Building bpmn-wasm needs Rust. Install it from https://rustup.rs and try again.');
  else if (existsSync(library)) return;
  else if (ask('rustup', ['--version'])) run('rustup', ['target', 'add', WASM_TARGET]);
  else fail(`Rust's ${WASM_TARGET} target is missing. Install it the way you installed Rust, and try again.`);
};

/**
 * Returns a test runner of the same version as the wasm-bindgen crate; no other version can read the tests.
 * @type {() => string}
 */
export const installTestRunner = () => {
  const name = 'wasm-bindgen-test-runner';
  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? fail('Cargo.lock lacks wasm-bindgen.');
  const tools = join(root, '.tools');
  const own = join(tools, 'bin', name);
  const found = [own, name].find((runner) => ask(runner, ['--version']) === `${name} ${version}`);
  if (found) return found;
  // It runs for seconds, so it is not optimised. Its default feature is TLS, which only a remote browser needs.
  const quickly = ['--debug', '--config', 'profile.dev.debug=false', '--no-default-features'];
  run('cargo', ['install', `wasm-bindgen-cli@${version}`, '--bin', name, '--root', tools, '--force', ...quickly]);
  return own;
};

/**
 * better-sqlite3 is no devDependency, because npm would compile it for everyone who installs from a git URL.
 * Optimising SQLite takes minutes and the tests spend their time elsewhere, so only the benchmark asks for that.
 * @type {(options?: { folder?: string, optimised?: boolean }) => void}
 */
export const installSqlite = ({ folder = root, optimised = false } = {}) => {
  const installed = join(folder, 'node_modules', 'better-sqlite3');
  if (ask(process.execPath, ['--eval', "require(process.argv[1])(':memory:')", installed]) !== undefined) return;
  npm(
    ['install', 'better-sqlite3@12.11.1', '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'],
    folder,
  );
  // With Node's headers at hand it compiles with no download, which also works where only a registry can be reached.
  const prefix = join(process.execPath, '..', '..');
  const hasHeaders = existsSync(join(prefix, 'include', 'node', 'node.h'));
  const local = hasHeaders ? { npm_config_nodedir: prefix, npm_config_build_from_source: 'true', JOBS: 'max' } : {};
  const flags = optimised ? {} : { CFLAGS: '-O0', CXXFLAGS: '-O0' };
  console.log('Building better-sqlite3.');
  npm(['run', 'install'], installed, { ...local, ...flags });
};
