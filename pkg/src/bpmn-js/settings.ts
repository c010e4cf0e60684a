import type { DeployOptions, EngineOptions, Variables } from '../public.js';

/** The `simulation` entry of the options of a bpmn-js modeler or viewer. */
export interface SimulationConfig
  extends
    Pick<EngineOptions, 'handlers' | 'wasm' | 'seed' | 'now' | 'limits' | 'onError'>,
    Pick<DeployOptions, 'inclusiveJoin'> {
  /** What new instances start with. */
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
  variables: Variables;
  speed: number;
  /** The activities that hold tokens. */
  pauses: Set<string>;
  /** The texts typed into the form for many runs, by field. */
  form: Map<string, string>;
}

export const SPEEDS = [0.5, 1, 2, 4, 16];
