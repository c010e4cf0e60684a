// Prints what a user downloads, and fails if a part has outgrown its budget.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { fail, root } from './shell.js';

const dist = join(root, 'pkg', 'dist');
const entryPoints = [join(dist, 'hosts', 'browser.js')];
const [bundle] = buildSync({ entryPoints, bundle: true, format: 'esm', minify: true, write: false }).outputFiles;

/** @type {[name: string, bytes: Uint8Array, budgetInKilobytes: number][]} */
const parts = [
  // docs/performance.md has the targets, and what stands in their way. These budgets keep each part from growing.
  ['engine.wasm', readFileSync(join(dist, 'engine.wasm')), 845],
  ['sandbox.wasm', readFileSync(join(dist, 'sandbox.wasm')), 1495],
  ['core JavaScript', bundle?.contents ?? fail('esbuild wrote no bundle.'), 26],
];

for (const [name, bytes, budget] of parts) {
  const kilobytes = gzipSync(bytes, { level: 9 }).length / 1000;
  console.log(`${name}: ${kilobytes.toFixed(1)} kB with gzip, of ${budget} kB`);
  if (kilobytes > budget) process.exitCode = 1;
}
