// The entry for pages and Web Workers. Bundlers recognise exactly this form of URL and copy the files.
import { createApi } from '../entry.js';
import type { Engine } from '../types/engine.js';

export * from '../public.js';

const api = createApi({
  engine: () => inPackage(new URL('../engine.wasm', import.meta.url)),
  sandbox: () => inPackage(new URL('../sandbox.wasm', import.meta.url)),
});

export const { createEngine, deploy, start, publish, handle } = api;
// An inferred type would list the types of event in an order that differs from build to build.
export const subscribe: Engine['subscribe'] = api.subscribe;

/** Before version 8, Vite's development server moves this script to `node_modules/.vite/deps` without the files. */
function inPackage({ href }: URL): string {
  return href.replace(/\/node_modules\/\.vite\/(\w+\.wasm)/, '/node_modules/bpmn-wasm/pkg/dist/$1');
}
