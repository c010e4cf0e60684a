// Runs on workerd: Durable Objects whose instances wait for a message.
import { DurableEngine } from 'bpmn-wasm/cloudflare';
import { parked, PROCESS } from '../models.js';
import { wasmBytes } from './memories.js';

/** The package declares only the part of the platform that it uses itself. */
interface Abortable {
  abort(reason: string): void;
}

export class Parking extends DurableEngine {
  protected readonly models = [parked().xml];
  /** Tells the caller whether the object is a new one. */
  #calls = 0;

  async fetch(request: Request): Promise<Response> {
    const [, action, id = ''] = new URL(request.url).pathname.split('/');
    if (action === 'evict') (this.ctx as typeof this.ctx & Abortable).abort('evicted');
    const woke = this.#calls++ === 0;
    const instance = await (action === 'start' ? this.start(PROCESS, {}, { id, key: id }) : this.status(id));
    return Response.json({ status: instance?.status, woke });
  }
}

interface Environment {
  PARKING: { getByName(name: string): Pick<Parking, 'fetch'> };
}

export default {
  fetch(request: Request, { PARKING }: Environment): Response | Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === '/wasm') return Response.json(wasmBytes());
    return PARKING.getByName(searchParams.get('object') ?? 'bench').fetch(request);
  },
};
