import type { DeployOptions, EngineOptions, Variables } from '../public.js';
import type { Summary } from './many/summary.js';

/** The `simulation` entry of the options of a bpmn-js modeler or viewer. */
export interface SimulationConfig
  extends
    Pick<EngineOptions, 'handlers' | 'wasm' | 'seed' | 'now' | 'limits' | 'onError'>,
    Pick<DeployOptions, 'inclusiveJoin'> {
  /** What new instances start with, unless the file has a variable of the same name. */
  variables?: Variables;
  /** The XML of the BPMN and DMN documents whose processes and decisions the diagram calls. */
  sources?: readonly string[];
  /** How fast tokens move. The default is 1. */
  speed?: number;
  /** Makes a Web Worker whose script calls `serveModeler` of `bpmn-wasm/simulate`. Without it, many runs take place in the page. */
  worker?: (this: void) => Worker;
  /** When fingers pan and pinch the diagram. The default is `simulating`. */
  gestures?: 'simulating' | 'always' | 'never';
}

/** What outlasts switching the simulation off and on. */
export interface Settings {
  /** Those that the page has given. */
  variables: Variables;
  /** Those of the file, as it was last simulated. */
  savedVariables: Variables;
  /** Whether the page gave its variables for this very diagram, so that they overrule the file's. */
  overrulesSaved: boolean;
  speed: number;
  /** The activities that hold tokens. */
  pauses: Set<string>;
  /** The result of many runs that later ones are compared with. */
  kept?: Summary;
  /** Counts the edits of the diagram, apart from those of its settings. */
  edition: number;
  /** Set while the panel writes a setting into the diagram, which must not begin the simulation again. */
  isSaving: boolean;
}

/** The command that writes settings into the diagram. */
export const SAVE_SETTINGS = 'simulation.saveSettings';

/** What new instances start with. */
export function variablesOf({ variables, savedVariables, overrulesSaved }: Settings): Variables {
  if (Object.keys(savedVariables).length === 0) return variables;
  return { ...savedVariables, ...variables, ...(overrulesSaved ? {} : savedVariables) };
}

export const SPEEDS = [0.5, 1, 2, 4, 16];
