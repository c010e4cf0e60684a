// The entry of `bpmn-wasm/bpmn-js`.
import type { ModuleDeclaration } from 'didi';
import { Simulation } from './simulation.js';

export type { LogRow } from './run/history.js';
export type { SimulationConfig } from './settings.js';
export type { Simulation };

/** An entry for the `additionalModules` of a modeler or viewer. It adds the service `simulation`. */
const simulationModule: ModuleDeclaration = { __init__: ['simulation'], simulation: ['type', Simulation] };
export default simulationModule;
