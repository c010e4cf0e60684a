// The Web Worker's side of the conversation with a modeler.
import { EngineError, messageOf } from '../errors.js';
import type { DescribeSimulation, Progress, Simulate, SimulateOptions, Sources } from './types.js';

/** A function cannot be sent, so the log is asked for by its format and comes back in pieces. */
export interface Call {
  method: 'simulate' | 'describe';
  source: Sources;
  options: SimulateOptions;
  logFormat?: 'csv' | 'xes';
}

/** The id tells the batches apart, because one that was stopped still answers. */
export type Request = { id: number } & (Call | { method: 'stop' });

/** An error loses its own fields on the way between threads, so they are sent as plain data. */
export type Failure = Pick<EngineError, 'code' | 'message' | 'diagnostics' | 'details'>;

export type Reply = { id: number } & (
  { progress: Progress } | { log: string } | { result: unknown } | { failure: Failure }
);

interface WorkerScope {
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
  postMessage(reply: Reply): void;
}

export function createServe(simulate: Simulate, describe: DescribeSimulation): () => void {
  return () => {
    const scope = globalThis as unknown as WorkerScope;
    const running = new Map<number, AbortController>();
    scope.addEventListener('message', ({ data: request }) => {
      const { id } = request;
      if (request.method === 'stop') return running.get(id)?.abort();
      const { method, source, options, logFormat } = request;
      const controller = new AbortController();
      running.set(id, controller);
      const onProgress = (progress: Progress): void => scope.postMessage({ id, progress });
      const log = logFormat && { format: logFormat, write: (text: string) => scope.postMessage({ id, log: text }) };
      const tracking = { signal: controller.signal, onProgress, log };
      void (method === 'describe' ? describe(source, options) : simulate(source, { ...options, ...tracking }))
        .then((result) => scope.postMessage({ id, result }))
        .catch((error: unknown) => scope.postMessage({ id, failure: failureOf(error) }))
        .finally(() => running.delete(id));
    });
  };
}

function failureOf(error: unknown): Failure {
  const { code, message, diagnostics, details } =
    error instanceof EngineError ? error : new EngineError('ENGINE_FAILED', messageOf(error));
  return { code, message, diagnostics, details };
}
