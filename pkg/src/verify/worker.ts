// The Web Worker's side of the conversation with a modeler.
import type { Api } from '../entry.js';
import { messageOf } from '../errors.js';
import { diagnose, type DeployDiagnostic } from './diagnose.js';
import type { Verification, Verify, VerifyOptions } from './types.js';

export interface Question {
  id: number;
  xml: string;
  /** The documents that the diagram calls. */
  sources: string[];
  options: Pick<VerifyOptions, 'inclusiveJoin' | 'maxStates' | 'wasm'>;
}

/** The diagnostics come first, because the search may take long. */
export type Answer = { id: number } & (
  { diagnostics: DeployDiagnostic[] } | { result: Verification } | { failure: string }
);

interface WorkerScope {
  addEventListener(type: 'message', listener: (event: { data: Question }) => void): void;
  postMessage(answer: Answer): void;
}

export function createServe(verify: Verify, createEngine: Api['createEngine']): () => void {
  return () => {
    const scope = globalThis as unknown as WorkerScope;
    let latest: AbortController | undefined;
    const answer = async ({ id, xml, sources, options }: Question, signal: AbortSignal): Promise<void> => {
      try {
        scope.postMessage({ id, diagnostics: await diagnose(createEngine, xml, options) });
        scope.postMessage({ id, result: await verify([xml, ...sources], { ...options, signal }) });
      } catch (error) {
        scope.postMessage({ id, failure: messageOf(error) });
      }
    };
    scope.addEventListener('message', ({ data }) => {
      // The diagram has changed, so nobody waits for the search before this one.
      latest?.abort();
      latest = new AbortController();
      void answer(data, latest.signal);
    });
  };
}
