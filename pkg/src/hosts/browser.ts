// The entry for pages and Web Workers. Bundlers recognise exactly this form of URL and copy the files.
import { createApi } from '../entry.js';

export * from '../public.js';
export const { createEngine, deploy, start, publish, subscribe, handle } = createApi({
  engine: () => new URL('../engine.wasm', import.meta.url),
  sandbox: () => new URL('../sandbox.wasm', import.meta.url),
});
