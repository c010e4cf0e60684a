// bpmn-elements, and bpmn-engine, which is built on it. Each reads a model once, and shares it among its instances.
import { BpmnModdle } from 'bpmn-moddle';
import { EventEmitter } from 'node:events';
import type { Contender, Runner } from '../contender.js';
import { requirePeer } from '../installed.js';
import { MESSAGE, PROCESS, work, type Model } from '../models.js';
import { precompiledScripts } from './scripts.js';

interface Emitter {
  on(event: string, listener: (value: never) => void): unknown;
}
interface Execution {
  signal(message: { id: string }): void;
  getState(): unknown;
}
interface Definition extends Emitter, Execution {
  run(): void;
}
interface Elements {
  Context: new (source: Source) => object;
  Definition: new (context: object, options: object) => Definition;
}
interface Source {
  getProcesses(): { id: string }[];
}
export interface EngineModule {
  Engine: new (options: object) => Emitter & {
    execute(options?: object): Promise<Execution>;
    getDefinitions(): Promise<Definition[]>;
  };
}

interface Launched {
  execution: Execution;
  ended: Promise<boolean>;
}

/** Starts an instance. `watch` gets the emitter of its end, and `onCompleted` the id of each completed node. */
type Start = (
  source: Source,
  options: object,
  watch: (emitter: Emitter) => void,
  onCompleted?: (activity: { id: string }) => void,
) => Execution | Promise<Execution>;

const elements = requirePeer<Elements>('bpmn-elements');
const { Engine } = requirePeer<EngineModule>('bpmn-engine');
const { Serializer, TypeResolver } = requirePeer<{
  Serializer: (moddleContext: object, resolver: unknown) => Source;
  TypeResolver: (types: object) => unknown;
}>('moddle-context-serializer');

const read = async (xml: string): Promise<Source> =>
  Serializer(await new BpmnModdle().fromXML(xml), TypeResolver(elements));

export const bpmnElements: Contender = {
  name: 'bpmn-elements',
  prepare: (model) =>
    runnerOf(model, (source, options, watch, onCompleted) => {
      const definition = new elements.Definition(new elements.Context(source), options);
      watch(definition);
      if (onCompleted) definition.on('activity.end', onCompleted);
      definition.run();
      return definition;
    }),
  deployer: (xml) => async () => (await read(xml)).getProcesses()[0]?.id === PROCESS,
};

export const bpmnEngine: Contender = {
  name: 'bpmn-engine',
  prepare: (model) =>
    runnerOf(model, (sourceContext, options, watch, onCompleted) => {
      const engine = new Engine({ sourceContext, ...options });
      watch(engine);
      return engine.execute(onCompleted && { listener: new EventEmitter().on('activity.end', onCompleted) });
    }),
  deployer: (source) => async () => (await new Engine({ source }).getDefinitions()).length === 1,
};

async function runnerOf({ xml, variables }: Model, start: Start): Promise<Runner> {
  const source = await read(xml);
  const shared = {
    scripts: precompiledScripts(),
    settings: { disableTrackState: true },
    services: { work: (_scope: unknown, next: () => void) => void work().then(next) },
  };
  const waiting = new Map<string, Launched>();

  async function launch(onCompleted?: Parameters<Start>[3]): Promise<Launched> {
    let watch!: Parameters<Start>[2];
    const ended = new Promise<boolean>((resolve, reject) => {
      watch = (emitter) => {
        emitter.on('end', () => resolve(true));
        emitter.on('error', reject);
      };
    });
    // The start may throw as well, and then nobody waits for the end.
    ended.catch(() => {});
    return { execution: await start(source, { ...shared, variables: { ...variables } }, watch, onCompleted), ended };
  }

  return {
    run: async () => (await launch()).ended,
    async trace() {
      const completed: string[] = [];
      const { ended } = await launch(({ id }) => completed.push(id));
      await ended;
      return completed;
    },
    park: async (key) => waiting.set(key, await launch()).has(key),
    correlate(key) {
      const { execution, ended } = waiting.get(key)!;
      waiting.delete(key);
      execution.signal({ id: MESSAGE });
      return ended;
    },
    snapshot: () => [...waiting.values()].map(({ execution }) => execution.getState()),
  };
}
