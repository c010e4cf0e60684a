// The Web Worker's side of the conversation with a modeler.
import { EngineError, messageOf } from '../errors.js';
import type { Progress, Simulate, SimulateOptions, Simulation } from './types.js';

/** The id tells the batches apart, because one that was stopped still answers. */
export type Request = { id: number } & ({ source: Parameters<Simulate>[0]; options: SimulateOptions } | { stop: true });

/** An error loses its own fields on the way between threads, so they are sent as plain data. */
export type Failure = Pick<EngineError, 'code' | 'message' | 'diagnostics' | 'details'>;

export type Reply = { id: number } & ({ progress: Progress } | { result: Simulation } | { failure: Failure });

interface WorkerScope {
  addEventListener(type: 'message', listener: (event: { data: Request }) => void): void;
  postMessage(reply: Reply): void;
}

export function createServe(simulate: Simulate): () => void {
  return () => {
    const scope = globalThis as unknown as WorkerScope;
    const running = new Map<number, AbortController>();
    scope.addEventListener('message', ({ data: request }) => {
      const { id } = request;
      if ('stop' in request) return running.get(id)?.abort();
      const controller = new AbortController();
      running.set(id, controller);
      const onProgress = (progress: Progress): void => scope.postMessage({ id, progress });
      void simulate(request.source, { ...request.options, signal: controller.signal, onProgress })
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
