// Calls `simulate` in a Web Worker, or in the page where that cannot be done.
import { EngineError } from '../../public.js';
import type { Simulate, SimulateOptions, Simulation } from '../../simulate/types.js';
import type { Reply, Request } from '../../simulate/worker.js';

interface Pending {
  resolve(result: Simulation): void;
  reject(error: EngineError): void;
  onProgress: SimulateOptions['onProgress'];
}

export class Runner {
  readonly #pending = new Map<number, Pending>();
  #worker?: Worker;
  #lastId = 0;

  constructor(private readonly createWorker: (() => Worker) | undefined) {}

  readonly simulate: Simulate = async (source, options = {}) => {
    const { signal, onProgress, ...others } = options;
    // A function, or a response that holds the wasm, cannot be sent to a worker.
    if (!this.createWorker || !canBeCloned(others)) {
      const { simulate } = await import('../../simulate/browser.js');
      return simulate(source, options);
    }
    const worker = (this.#worker ??= this.#listenTo(this.createWorker()));
    const id = ++this.#lastId;
    const stop = (): void => worker.postMessage({ id, stop: true } satisfies Request);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onProgress });
        worker.postMessage({ id, source, options: others } satisfies Request);
        if (signal?.aborted) stop();
        signal?.addEventListener('abort', stop);
      });
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', stop);
    }
  };

  /** Ends the worker. A later batch makes a new one. */
  close(reason = new EngineError('CLOSED', 'the modeler was destroyed')): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const pending of this.#pending.values()) pending.reject(reason);
  }

  #listenTo(worker: Worker): Worker {
    worker.addEventListener('message', ({ data: reply }: MessageEvent<Reply>) => {
      const pending = this.#pending.get(reply.id);
      if ('progress' in reply) pending?.onProgress?.(reply.progress);
      else if ('result' in reply) pending?.resolve(reply.result);
      else pending?.reject(new EngineError(reply.failure.code, reply.failure.message, reply.failure));
    });
    worker.addEventListener('error', () => this.close(new EngineError('LOAD_FAILED', 'the worker could not be run')));
    return worker;
  }
}

function canBeCloned(value: unknown): boolean {
  try {
    structuredClone(value);
    return true;
  } catch {
    return false;
  }
}
