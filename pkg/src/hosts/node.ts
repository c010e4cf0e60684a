// The entry for Node, Deno and Bun.
import { readFile } from 'node:fs/promises';
import { createApi } from '../entry.js';

export * from '../public.js';
export const { createEngine, deploy, start, publish, subscribe, handle } = createApi({
  engine: () => readFile(new URL('../engine.wasm', import.meta.url)),
  sandbox: () => readFile(new URL('../sandbox.wasm', import.meta.url)),
  read(location) {
    if (/^(https?|data|blob):/i.test(location)) return undefined;
    return readFile(/^file:/i.test(location) ? new URL(location) : location);
  },
});
