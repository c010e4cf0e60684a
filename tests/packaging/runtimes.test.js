import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { build } from 'esbuild';
import { EXPECTED, here, project, run } from './project.js';

const node = process.execPath;
const resultOf = async (...command) => JSON.parse((await run(...command)).stdout);

test('Node runs a model through import', async () => {
  assert.deepEqual(await resultOf(node, 'import.js'), EXPECTED);
});

test('Node runs a model through require', async () => {
  assert.deepEqual(await resultOf(node, 'require.cjs'), EXPECTED);
});

test('require and import share the default engine and the error classes', async () => {
  assert.deepEqual(await resultOf(node, 'mixed.cjs'), { elementId: 'review', shared: ['BpmnError', 'EngineError'] });
});

test('the stores load through require and import, with no driver installed', async () => {
  const program = `const names = ['sqlite', 'postgres'];
    const same = async (name) => require('bpmn-wasm/' + name)[name + 'Store'] === (await import('bpmn-wasm/' + name))[name + 'Store'];
    Promise.all(names.map(same)).then((all) => console.log(JSON.stringify([all, typeof require('bpmn-wasm/postgres').postgresStore])));`;
  assert.deepEqual(await resultOf(node, '--input-type=commonjs', '--eval', program), [[true, true], 'function']);
});

test('Deno runs a model with leave to read the package and nothing else', async () => {
  const deno = [node, here('node_modules/deno/bin.cjs'), 'run', '--no-prompt', '--cached-only'];
  assert.deepEqual(await resultOf(...deno, '--allow-read=node_modules/bpmn-wasm', 'import.js'), EXPECTED);
});

test('Bun runs a model', async () => {
  // Without its install script, the bun package leaves the program in the package for this platform.
  const [platform] = readdirSync(here('node_modules/@oven'));
  const bun = here(`node_modules/@oven/${platform}/bin/bun`);
  assert.deepEqual(await resultOf(bun, '--no-install', 'import.js'), EXPECTED);
});

test('workerd runs a model with no Node compatibility flag', async () => {
  // As Wrangler bundles: by these conditions, and with each .wasm file left as a module of its own.
  const outdir = join(project, 'edge');
  const conditions = ['workerd', 'worker', 'browser'];
  const entryPoints = [join(project, 'workerd.js')];
  await build({ entryPoints, outdir, conditions, bundle: true, format: 'esm', loader: { '.wasm': 'copy' } });
  const wasm = readdirSync(outdir).filter((file) => file.endsWith('.wasm'));
  const modules = wasm.map((file) => `(name = "${file}", wasm = embed "${file}")`);
  writeFileSync(
    join(outdir, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [
      (name = "main", worker = (
        compatibilityDate = "2025-01-01",
        modules = [(name = "workerd.js", esModule = embed "workerd.js"), ${modules.join(', ')}],
      )),
      (name = "internet", network = (allow = [])),
    ]);`,
  );
  const workerd = createRequire(import.meta.url)('workerd').default;
  assert.deepEqual(await resultOf(workerd, 'test', 'edge/config.capnp'), EXPECTED);
});
