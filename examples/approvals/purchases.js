// The engine, with its models and handlers. All that the service knows is in the engine's store and history.
import { readFile } from 'node:fs/promises';
import { createEngine } from 'bpmn-wasm';

const SUPPLIERS = ['Office supplies', 'Hardware', 'Travel'];

/** @type {(options: import('bpmn-wasm').EngineOptions, notify: (line: string) => void) => Promise<import('bpmn-wasm').Engine>} */
export const openPurchases = async (options, notify) => {
  const engine = await createEngine({
    history: { keep: 'P1Y' },
    onFault: 'incident',
    handlers: {
      // A real service would send mail here, and call its supplier there, with `job.id` as the idempotency key.
      remind({ instanceId, variables }) {
        notify(`Reminder to ${variables.approvers}: ${JSON.stringify(instanceId)} waits for approval`);
      },
      order({ id, variables }) {
        if (SUPPLIERS.includes(variables.supplier)) return { orderNumber: id };
        throw new Error(`“${variables.supplier}” is no supplier. We have: ${SUPPLIERS.join(', ')}`);
      },
    },
    ...options,
  });
  for (const file of ['approvers.dmn', 'purchase.bpmn']) {
    await engine.deploy(await readFile(new URL(file, import.meta.url)));
  }
  return engine;
};
