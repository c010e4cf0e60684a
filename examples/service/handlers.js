// The work of the service tasks. A job may run again after a crash, so the warehouse gets its id as an idempotency key.

/**
 * Stands for a call to another system, which gives one receipt for one key.
 * @type {(job: import('bpmn-wasm').Job) => Promise<string>}
 */
const askWarehouse = async ({ type, instanceId, id }) => {
  console.log(`${type} order ${instanceId} with the key ${id}`);
  await new Promise((resolve) => setTimeout(resolve, 200));
  return `W-${id}`;
};

/** @type {Record<string, import('bpmn-wasm').Handler>} */
export const handlers = {
  reserve: async (job) => ({ reservation: await askWarehouse(job) }),
  release: async (job) => ({ release: await askWarehouse(job) }),
  ship: async (job) => ({ parcel: await askWarehouse(job) }),
};
