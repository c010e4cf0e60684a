import { createEngine, type Engine, type Instance } from 'bpmn-wasm';
import type { Contender, Runner } from '../contender.js';
import { MESSAGE, PROCESS, work, type Model } from '../models.js';
import { OURS } from '../row.js';

export const bpmnWasm: Contender = {
  name: OURS,
  prepare: async (model) => runnerOn(await createEngine(), model),
  async deployer(xml) {
    const engine = await createEngine();
    return async () => {
      const { processes } = await engine.deploy(xml);
      // Or else the next deploy would find the same content, and keep it.
      engine.undeploy(PROCESS);
      return processes[0]?.id === PROCESS;
    };
  },
};

export async function runnerOn(engine: Engine, { xml, variables }: Model): Promise<Runner> {
  engine.handle('*', work);
  await engine.deploy(xml);
  const waiting = new Map<string, Instance>();

  function run(): boolean | Promise<boolean> {
    const instance = engine.start(PROCESS, variables);
    if (instance.status !== 'active') return instance.status === 'completed';
    return instance.finished.then(({ status }) => status === 'completed');
  }

  return {
    run,
    async trace() {
      const completed: string[] = [];
      const stop = engine.subscribe(({ elementId }) => void completed.push(elementId), {
        types: ['element.completed'],
      });
      await run();
      await engine.idle();
      stop();
      return completed;
    },
    park(key) {
      const instance = engine.start(PROCESS, variables, { key });
      waiting.set(key, instance);
      return instance.status === 'active';
    },
    correlate(key) {
      const instance = waiting.get(key);
      waiting.delete(key);
      engine.publish({ message: MESSAGE, key });
      return instance?.status === 'completed';
    },
    outsideBytes: () => engine.stats().memoryBytes,
    snapshot: () => engine.snapshot(),
  };
}
