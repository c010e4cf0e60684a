// The HTTP interface of both services. A client may repeat any request whose answer it did not get.
import { refusal } from './token.js';

/**
 * Each call answers when what it did, or saw, is stored.
 * @typedef {object} Orders
 * @property {(id: string, variables: import('bpmn-wasm').Variables) => Promise<unknown>} place Keeps a known order.
 * @property {(id: string) => Promise<unknown>} find
 * @property {(message: import('bpmn-wasm').Message & { instanceId: string }) => Promise<unknown>} publish
 * @property {(id: string) => Promise<unknown>} cancel
 */

/** @typedef {{ API_TOKEN?: string, COOLING_OFF?: string }} Settings */

/** @type {(status: number, error: string) => Response} */
const problem = (status, error) => Response.json({ error }, { status });

/** @type {(request: Request, settings: Settings, orders: Orders) => Promise<Response>} */
export const route = async (request, { API_TOKEN, COOLING_OFF = 'PT10S' }, orders) => {
  const refused = await refusal(request, API_TOKEN);
  if (refused) return refused;

  const [, id, part = ''] = /^\/orders\/([\w-]{1,64})(\/payment)?$/.exec(new URL(request.url).pathname) ?? [];
  if (id === undefined) return problem(404, 'there is no such route');
  const action = request.method + part;

  if (action === 'PUT') {
    const quantity = Object(await request.json().catch(() => undefined)).quantity;
    if (!Number.isSafeInteger(quantity) || quantity < 1) return problem(400, 'send JSON such as {"quantity":2}');
    return Response.json(await orders.place(id, { quantity, coolingOff: COOLING_OFF }));
  }
  if (!['GET', 'DELETE', 'POST/payment'].includes(action)) return problem(405, 'the route has no such method');

  const order = await orders.find(id);
  if (!order) return problem(404, 'there is no such order');
  if (action === 'GET') return Response.json(order);
  if (action === 'DELETE') await orders.cancel(id);
  else await orders.publish({ message: 'payment', instanceId: id, id: `payment of ${id}`, ttl: 'P14D' });
  return Response.json(await orders.find(id));
};
