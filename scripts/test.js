// Runs all tests: native Rust, Rust in wasm, the built package under Node and workerd, and the playground in Chromium.
import { join } from 'node:path';
import { findChromium } from './chromium.js';
import { installSqlite, installTestRunner, WASM_TARGET } from './setup.js';
import { fail, node, run, testsIn } from './shell.js';

const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: installTestRunner() };

run('cargo', ['test', '--workspace']);
run('cargo', ['test', '--package', 'bpmn-wasm', '--lib', '--target', WASM_TARGET], { env });
installSqlite();
node(['--test', ...testsIn('node')]);
node(['--test', ...testsIn('durable')]);

const advice = 'Put chromium on PATH, or set CHROMIUM to the path of Chromium or Chrome.';
if (findChromium()) {
  node([join('node_modules', 'vite', 'bin', 'vite.js'), 'build', 'www', '--logLevel', 'warn']);
  node(['--test', ...testsIn('browser')]);
} else if (process.env.REQUIRE_CHROMIUM) fail(`The browser tests are required, but Chromium is missing. ${advice}`);
else console.warn(`\nSKIPPED the browser tests: Chromium is missing. ${advice}`);
