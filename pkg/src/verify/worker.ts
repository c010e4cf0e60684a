// The Web Worker's side of the conversation with a modeler.
import { messageOf } from '../errors.js';
import type { Verification, Verify, VerifyOptions } from './types.js';

export interface Question {
  id: number;
  xml: string;
  options: Pick<VerifyOptions, 'inclusiveJoin' | 'maxStates' | 'wasm'>;
}

export type Answer = { id: number } & ({ result: Verification } | { failure: string });

interface WorkerScope {
  addEventListener(type: 'message', listener: (event: { data: Question }) => void): void;
  postMessage(answer: Answer): void;
}

export function createServe(verify: Verify): () => void {
  return () => {
    const scope = globalThis as unknown as WorkerScope;
    let latest: AbortController | undefined;
    scope.addEventListener('message', ({ data: { id, xml, options } }) => {
      // The diagram has changed, so nobody waits for the search before this one.
      latest?.abort();
      latest = new AbortController();
      verify(xml, { ...options, signal: latest.signal }).then(
        (result) => scope.postMessage({ id, result }),
        (error: unknown) => scope.postMessage({ id, failure: messageOf(error) }),
      );
    });
  };
}
