// Installs the last commit as users do from a git URL. Each test builds all the Rust that it needs, which takes minutes.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ask, root } from '../../scripts/shell.js';

const repository = pathToFileURL(root).href.replace(/\/$/, '');
const commit = ask('git', ['rev-parse', 'HEAD']);

function newProject(t) {
  const cwd = mkdtempSync(join(tmpdir(), 'bpmn-wasm-git-'));
  t.after(() => rmSync(cwd, { recursive: true, force: true }));
  return { cwd, run: (command) => execSync(command, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }) };
}

test('npm builds the package from a git URL, and it runs', (t) => {
  const { cwd, run } = newProject(t);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }');
  run(`npm install --no-audit --no-fund "git+${repository}#${commit}"`);
  assert.match(run('node node_modules/bpmn-wasm/examples/order/order.js'), /Order shipped.*The order is completed/s);
  assert.match(
    run('npm exec --offline --no -- bpmn-wasm check node_modules/bpmn-wasm/examples/order/order.bpmn'),
    /: ok$/m,
  );
});

test('cargo builds the crate as a git dependency, and the Rust example runs on it', (t) => {
  const { cwd, run } = newProject(t);
  run('cargo init --quiet --vcs none --name shop');
  run(`cargo add --quiet bpmn-wasm --git "${repository}" --rev ${commit}`);
  cpSync(join(root, 'examples', 'order.rs'), join(cwd, 'src', 'main.rs'));
  cpSync(join(root, 'examples', 'order'), join(cwd, 'src', 'order'), { recursive: true });
  const lines = run('cargo run --quiet').trim().split(/\r?\n/);
  assert.deepEqual(lines, ['Working on invoice', 'Working on reserve', 'Working on ship', 'Completed 80']);
});
