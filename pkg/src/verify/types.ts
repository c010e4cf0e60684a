import type { DeployOptions, Diagnostic, EngineOptions } from '../public.js';

/** Several sources are read together, so that calls and messages reach from one to another. */
export type Verify = (
  source: string | Uint8Array | readonly (string | Uint8Array)[],
  options?: VerifyOptions,
) => Promise<Verification>;

export interface VerifyOptions extends Pick<DeployOptions, 'inclusiveJoin'>, Pick<EngineOptions, 'wasm'> {
  /** Explores only this process and those that it calls. Without it, all pools run together. */
  process?: string;
  /** The search is cut short after so many states. The default is 100,000. */
  maxStates?: number;
  /** Cuts the search short. The promise then resolves with what has been found. */
  signal?: AbortSignal;
  /** Is called before each time that the search lets other tasks run, and at its end. */
  onProgress?(this: void, progress: { states: number }): void;
}

export interface Verification {
  /** `unsound` if a finding is an error; else `unknown` if the search was cut short; else `sound`. */
  verdict: 'sound' | 'unsound' | 'unknown';
  /** Errors first, and then warnings. */
  findings: Finding[];
  /** What the verdict takes for granted, such as the number of iterations tried. */
  assumptions: Diagnostic[];
  /** How many states were visited. */
  states: number;
}

/** One cause of trouble. `details.source` is the index of its source. */
export interface Finding extends Diagnostic {
  /** The first three are errors, and the others warnings. */
  kind: 'deadlock' | 'livelock' | 'unsafe' | 'uncaught' | 'unreceived' | 'dead';
  severity: 'error' | 'warning';
  /** The ids of the elements concerned, with `elementId` first. */
  elements: string[];
  /** The nodes passed on the way there, in order, each with the sequence flows that it took. `dead` has none. */
  trace?: { elementId: string; flows: string[] }[];
}
