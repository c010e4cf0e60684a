// Runs worker.js on workerd, with the package in a given folder.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { workerServer } from '../servers.js';

/** Gives `call(method, ...args)` and `stop()`. While the `receiver` is `'down'`, thrown messages stay in the outbox. */
export async function startObject(packageFolder, receiver) {
  const { exports } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  const folder = mkdtempSync(join(tmpdir(), 'bpmn-wasm-formats-'));
  await build({
    entryPoints: [join(import.meta.dirname, 'worker.js')],
    outdir: folder,
    bundle: true,
    format: 'esm',
    alias: { 'bpmn-wasm/cloudflare': join(packageFolder, exports['./cloudflare'].default) },
    external: ['cloudflare:workers'],
    loader: { '.wasm': 'copy' },
  });
  const bindings = [{ name: 'STORED', class_name: 'Stored' }];
  const worker = { folder, main: 'worker.js', durable_objects: { bindings }, compatibility_date: '2024-04-03' };
  const server = await workerServer(worker, { RECEIVER: receiver }).start();
  return {
    async call(method, ...args) {
      const response = await fetch(server.url, { method: 'POST', body: JSON.stringify({ method, args }) });
      const { result, error } = await response.json();
      if (error) throw new Error(error);
      return result;
    },
    async stop() {
      await server.kill();
      rmSync(folder, { recursive: true });
    },
  };
}
