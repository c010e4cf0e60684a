// Calls `simulate` in a Web Worker, or in the page where that cannot be done.
import { EngineError } from '../../public.js';
import type { DescribeSimulation, Simulate, SimulateOptions } from '../../simulate/types.js';
import type { Call, Reply, Request } from '../../simulate/worker.js';

interface Pending extends Pick<SimulateOptions, 'onProgress' | 'log'> {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

type Callbacks = Pick<SimulateOptions, 'signal' | 'onProgress' | 'log'>;

export class Runner {
  readonly #pending = new Map<number, Pending>();
  #worker?: Worker;
  #lastId = 0;

  constructor(private readonly createWorker: (() => Worker) | undefined) {}

  readonly simulate: Simulate = async (source, options = {}) => {
    const { signal, onProgress, log, ...others } = options;
    if (!this.#canSend(others)) return (await import('../../simulate/browser.js')).simulate(source, options);
    const call: Call = { method: 'simulate', source, options: others, logFormat: log?.format };
    return this.#send(call, { signal, onProgress, log });
  };

  readonly describe: DescribeSimulation = async (source, options = {}) => {
    if (!this.#canSend(options)) return (await import('../../simulate/browser.js')).describeSimulation(source, options);
    return this.#send({ method: 'describe', source, options }, {});
  };

  /** Ends the worker. A later batch makes a new one. */
  close(reason = new EngineError('CLOSED', 'the modeler was destroyed')): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const pending of this.#pending.values()) pending.reject(reason);
  }

  /** A function, or a response that holds the wasm, cannot be sent to a worker. */
  #canSend(options: SimulateOptions): boolean {
    try {
      structuredClone(options);
      return this.createWorker !== undefined;
    } catch {
      return false;
    }
  }

  async #send<T>(call: Call, { signal, onProgress, log }: Callbacks): Promise<T> {
    const worker = (this.#worker ??= this.#listenTo(this.createWorker!()));
    const id = ++this.#lastId;
    const stop = (): void => worker.postMessage({ id, method: 'stop' } satisfies Request);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#pending.set(id, { resolve, reject, onProgress, log });
        worker.postMessage({ id, ...call } satisfies Request);
        if (signal?.aborted) stop();
        signal?.addEventListener('abort', stop);
      });
    } finally {
      this.#pending.delete(id);
      signal?.removeEventListener('abort', stop);
    }
  }

  #listenTo(worker: Worker): Worker {
    worker.addEventListener('message', ({ data: reply }: MessageEvent<Reply>) => {
      const pending = this.#pending.get(reply.id);
      if ('progress' in reply) pending?.onProgress?.(reply.progress);
      else if ('log' in reply) pending?.log?.write(reply.log);
      else if ('result' in reply) pending?.resolve(reply.result);
      else pending?.reject(new EngineError(reply.failure.code, reply.failure.message, reply.failure));
    });
    worker.addEventListener('error', () => this.close(new EngineError('LOAD_FAILED', 'the worker could not be run')));
    return worker;
  }
}
