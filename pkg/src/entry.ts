// What the host entries share. They differ in how they find the two modules, and in their platforms.
import { engineOf } from './engine.js';
import { createLoader, type Loader, type Sources } from './modules.js';
import { plainPlatform, type Platform } from './platform.js';
import { Runtime } from './runtime.js';
import type { Engine } from './types/engine.js';
import type { ModelNames } from './types/names.js';
import type { EngineOptions } from './types/options.js';

/** All but `createEngine` belong to one default engine, which the first `deploy` loads. */
export interface Api extends Pick<Engine, 'deploy' | 'start' | 'publish' | 'subscribe' | 'handle'> {
  /** Makes an engine with its own deployments, instances, listeners and memory. With `Models`, it takes only their names. */
  createEngine<Models extends ModelNames = ModelNames>(
    this: void,
    options?: EngineOptions<Models>,
  ): Promise<Engine<Models>>;
}

const END_OF_CODE = /<\/(\w+:)?(conditionExpression|script)>/;

const loaders = new WeakMap<Api['createEngine'], Loader>();

/** Lets another entry of the package use the modules that a host's entry has compiled. */
export function loaderOf(createEngine: Api['createEngine']): Loader {
  return loaders.get(createEngine)!;
}

export function createApi(sources: Sources, differences?: Partial<Platform>): Api {
  const platform = { ...plainPlatform, ...differences };
  const load = createLoader(sources);
  const defaultEngine = engineOf(new Runtime(load, undefined, platform));
  const { start, publish, subscribe, handle } = defaultEngine;

  const deploy: Engine['deploy'] = (source, options) => {
    // Both modules then load side by side. The core decides whether the sandbox is needed, and reports a failure.
    if (typeof source === 'string' && END_OF_CODE.test(source)) load('sandbox').catch(() => {});
    return defaultEngine.deploy(source, options);
  };

  async function createEngine(options?: unknown): Promise<Engine> {
    const runtime = new Runtime(load, options, platform);
    await runtime.open();
    return engineOf(runtime);
  }

  loaders.set(createEngine, load);
  return { createEngine, deploy, start, publish, subscribe, handle };
}
