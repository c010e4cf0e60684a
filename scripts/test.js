// Runs all tests: native Rust, Rust in wasm, and the built package under Node.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { installTestRunner, WASM_TARGET } from './setup.js';
import { node, root, run } from './shell.js';

const env = { ...process.env, CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: installTestRunner() };
const folder = join('tests', 'node');
const files = readdirSync(join(root, folder)).filter((file) => file.endsWith('.test.js'));

run('cargo', ['test', '--workspace']);
run('cargo', ['test', '--package', 'bpmn-wasm', '--lib', '--target', WASM_TARGET], { env });
node(['--test', ...files.map((file) => join(folder, file))]);
