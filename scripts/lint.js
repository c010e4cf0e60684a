// Checks format, lints and types.
import { join } from 'node:path';
import { WASM_TARGET } from './setup.js';
import { node, run, tsc } from './shell.js';

/** @type {(args: string[]) => void} */
const clippy = (args) => run('cargo', ['clippy', ...args, '--', '--deny', 'warnings']);

run('cargo', ['fmt', '--all', '--check']);
clippy(['--workspace', '--all-targets']);
// One at a time, as they are built: together, the engine would get the sandbox's features.
clippy(['--package', 'bpmn-wasm', '--lib', '--tests', '--target', WASM_TARGET]);
clippy(['--package', 'bpmn-wasm-sandbox', '--target', WASM_TARGET]);
const fuzz = ['--manifest-path', join('fuzz', 'Cargo.toml')];
run('cargo', ['fmt', ...fuzz, '--check']);
clippy([...fuzz, '--target-dir', 'target']);
tsc('tsconfig.portable.json');
tsc('tsconfig.tools.json');
tsc('www');
tsc(join('examples', 'service', 'tsconfig.worker.json'));
tsc(join('examples', 'approvals', 'tsconfig.page.json'));
node([join('node_modules', 'dependency-cruiser', 'bin', 'dependency-cruise.mjs'), 'pkg/src', 'www/src']);
node([join('scripts', 'api.js'), '--check']);
node([join('node_modules', 'prettier', 'bin', 'prettier.cjs'), '--check', '--log-level', 'warn', '.']);
node([join('node_modules', 'eslint', 'bin', 'eslint.js'), '--max-warnings', '0']);
