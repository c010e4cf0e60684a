// The order service on Cloudflare Workers, with one Durable Object for each order.
import { DurableEngine } from 'bpmn-wasm/cloudflare';
import { handlers } from './handlers.js';
import model from './order.bpmn';
import { route } from './routes.js';

/** @typedef {import('./routes.js').Settings & { ORDERS: DurableObjectNamespace<Order> }} Env */

/** @extends {DurableEngine<Env>} */
export class Order extends DurableEngine {
  models = [model];
  handlers = handlers;
  options = { keepOutcomes: 'P30D', lease: 'PT3S' };
}

/** @type {ExportedHandler<Env>} */
export default {
  fetch: (request, env) =>
    route(request, env, {
      place: (id, variables) => env.ORDERS.getByName(id).start('order', variables, { id }),
      find: (id) => env.ORDERS.getByName(id).status(id),
      publish: (message) => env.ORDERS.getByName(message.instanceId).publish(message),
      cancel: (id) => env.ORDERS.getByName(id).cancel(id),
    }),
};
