import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { brokenLinks } from './links.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const project = mkdtempSync(join(tmpdir(), 'bpmn-wasm-pack-'));
const inProject = { cwd: project, encoding: 'utf8', stdio: 'pipe' };
const installed = (name) => readFileSync(createRequire(join(project, 'index.js')).resolve(`bpmn-wasm/${name}`));

before(() => {
  execSync(`npm pack --ignore-scripts --pack-destination "${project}"`, { cwd: root, stdio: 'pipe' });
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  execSync(`npm install --offline --no-audit --no-fund ./${tarball}`, inProject);
});
after(() => rmSync(project, { recursive: true }));

test("the README's first example runs against the installed tarball", () => {
  const [, example] = /```js\r?\n(.*?)```/s.exec(readFileSync(join(root, 'README.md'), 'utf8'));
  writeFileSync(join(project, 'order.mjs'), example);
  const lines = execFileSync(process.execPath, ['order.mjs'], inProject).trim().split('\n');
  assert.deepEqual(lines, ['Working on invoice', 'Working on reserve', 'Working on ship', 'completed 80']);
});

test('the order example runs from the installed package', () => {
  const output = execFileSync(process.execPath, ['node_modules/bpmn-wasm/examples/order/order.js'], inProject);
  assert.match(output, /Review the order.*Payment received.*Order shipped.*The order is completed/s);
});

test('the tarball holds each page, picture and example that its README and manual link to', () => {
  assert.deepEqual(brokenLinks(pathToFileURL(join(project, 'node_modules/bpmn-wasm/'))), []);
});

test('the command is installed', () => {
  const file = 'node_modules/bpmn-wasm/examples/order/order.bpmn';
  assert.equal(execSync(`npm exec --offline --no -- bpmn-wasm check ${file}`, inProject), `${file}: ok\n`);
});

test('installing brings no other package', () => {
  const packages = readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(packages, ['bpmn-wasm']);
});

for (const name of ['engine.wasm', 'sandbox.wasm']) {
  test(`${name} is exported, and names no folder of the machine that built it`, () => {
    const bytes = installed(name);
    assert.ok(WebAssembly.validate(bytes));
    for (const folder of [root, join(homedir(), '.cargo'), join(homedir(), '.rustup')]) {
      assert.ok(!bytes.includes(folder), `${name} contains ${folder}`);
    }
  });
}
