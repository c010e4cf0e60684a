// Runs all tests: native Rust, Rust in wasm, the built package under Node and workerd, and the playground in Chromium.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { findChromium } from './chromium.js';
import { findPostgres, POSTGRES_ADVICE } from './postgres.js';
import { installSqlite, installTestRunner, WASM_TARGET } from './setup.js';
import { fail, node, run, runBeside, testsIn } from './shell.js';

/** @type {(files: string[]) => void} */
const nodeTests = (files) => node(['--test', `--test-concurrency=${availableParallelism()}`, ...files]);

// These take longest to compile, and much of that on one core, so the other tests run meanwhile.
const nativeTests = ['test', '--workspace', '--exclude', 'xtask'];
const nativeTestsAreBuilt = runBeside('cargo', [...nativeTests, '--no-run', '--quiet']);

const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: installTestRunner() };
run('cargo', ['test', '--profile', 'brief', '--package', 'xtask']);
run('cargo', ['test', '--profile', 'brief', '--package', 'bpmn-wasm', '--lib', '--target', WASM_TARGET], { env });
installSqlite();
nodeTests([...testsIn('durable'), ...testsIn('node')]);

await nativeTestsAreBuilt();
run('cargo', nativeTests);

const advice = 'Put chromium on PATH, or set CHROMIUM to the path of Chromium or Chrome.';
if (findChromium()) {
  node([join('node_modules', 'vite', 'bin', 'vite.js'), 'build', 'www', '--logLevel', 'warn']);
  nodeTests(testsIn('browser'));
} else if (process.env.REQUIRE_CHROMIUM) fail(`The browser tests are required, but Chromium is missing. ${advice}`);
else console.warn(`\nSKIPPED the browser tests: Chromium is missing. ${advice}`);

if (!findPostgres()) {
  if (process.env.REQUIRE_POSTGRES) fail(`The tests on PostgreSQL are required, but it is missing. ${POSTGRES_ADVICE}`);
  console.warn(`\nSKIPPED the tests on PostgreSQL, which is missing. ${POSTGRES_ADVICE}`);
}
