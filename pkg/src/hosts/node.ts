// The entry for Node, Deno and Bun.
import { AsyncResource } from 'node:async_hooks';
import { readFile } from 'node:fs/promises';
import type { Context } from '../context.js';
import { createApi } from '../entry.js';
import type { Sources } from '../modules.js';

const sources: Sources = {
  engine: () => readFile(new URL('../engine.wasm', import.meta.url)),
  sandbox: () => readFile(new URL('../sandbox.wasm', import.meta.url)),
  read(location) {
    if (/^(https?|data|blob):/i.test(location)) return undefined;
    return readFile(/^file:/i.test(location) ? new URL(location) : location);
  },
};

function captureContext(): Context {
  const captured = new AsyncResource('bpmn-wasm');
  return (action) => captured.runInAsyncScope(action);
}

export * from '../public.js';
export const { createEngine, deploy, start, publish, subscribe, handle } = createApi(sources, { captureContext });
