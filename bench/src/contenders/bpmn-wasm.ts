import { createEngine } from 'bpmn-wasm';
import type { Contender } from '../contender.js';

export const bpmnWasm: Contender = {
  name: 'bpmn-wasm',
  async prepare({ xml, processId }) {
    const engine = await createEngine();
    await engine.deploy(xml);
    return {
      async trace() {
        const completed: string[] = [];
        const stop = engine.subscribe(({ elementId }) => void completed.push(elementId), {
          types: ['element.completed'],
        });
        await engine.start(processId).finished;
        stop();
        return completed;
      },
      async run(instances) {
        let ended = 0;
        for (let count = 0; count < instances; count++) {
          const instance = engine.start(processId);
          if (instance.status === 'active') await instance.finished;
          if (instance.status === 'completed') ended++;
        }
        return ended;
      },
    };
  },
};
