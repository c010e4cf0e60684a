import type { DeployOptions, Diagnostic, EngineOptions, MigrationPlan } from '../public.js';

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

/** Processes are paired by their ids, unless each document has only one. */
export type Diff = (
  before: string | Uint8Array,
  after: string | Uint8Array,
  options?: DiffOptions,
) => Promise<Difference>;

export interface DiffOptions extends Pick<MigrationPlan, 'map'>, Pick<EngineOptions, 'wasm'> {
  /** The search of each process is cut short after so many states. The default is 10,000. */
  maxStates?: number;
}

export interface Difference {
  refusals: RefusedPosition[];
  /** How many waiting positions were tried. */
  positions: number;
  /** Whether there are more positions than were tried. */
  isCutShort: boolean;
}

/** One reason for which `migrate` would refuse. `details.source` is `'0'` for a place in the old document, else `'1'`. */
export interface RefusedPosition extends Diagnostic {
  processId: string;
  /** The elements at which an instance waits in the first position with this reason. Empty if it holds for all. */
  waitingAt: string[];
  /** How many positions have this reason. */
  positions: number;
}
