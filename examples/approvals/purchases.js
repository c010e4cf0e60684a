// The engine, with its models and handlers. All that the service knows is in the engine's store and history.
import { readFile } from 'node:fs/promises';
import { createEngine } from 'bpmn-wasm';

const SUPPLIERS = ['Office supplies', 'Hardware', 'Travel'];

/** Version 2 has another id for the approval. */
export const RENAMED = { approve: 'review' };

/** @type {(engine: import('bpmn-wasm').Engine, file: string) => Promise<unknown>} */
export const deploy = async (engine, file) => engine.deploy(await readFile(new URL(file, import.meta.url)));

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
      confirm({ variables }) {
        notify(`To ${JSON.stringify(variables.requester)}: order ${JSON.stringify(variables.orderNumber)} is placed`);
      },
      order({ id, variables }) {
        if (SUPPLIERS.includes(variables.supplier)) return { orderNumber: id };
        throw new Error(`“${variables.supplier}” is no supplier. We have: ${SUPPLIERS.join(', ')}`);
      },
    },
    ...options,
  });
  await deploy(engine, 'approvers.dmn');
  // Once version 2 is out, the first file would become version 3.
  if (engine.deployments().length === 0) await deploy(engine, 'purchase.bpmn');
  return engine;
};
