// The entry for Cloudflare Workers, which cannot compile bytes and get each module by importing its file.
import engine from '../engine.wasm';
import { createApi } from '../entry.js';
import sandbox from '../sandbox.wasm';
import { RequestTimers } from './request-timers.js';

export * from '../public.js';
export const { createEngine, deploy, start, publish, subscribe, handle } = createApi(
  { engine: () => engine, sandbox: () => sandbox },
  { newTimers: () => new RequestTimers() },
);
