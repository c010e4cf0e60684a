// The entry of `bpmn-wasm/bpmn-js`.
import type { ModuleDeclaration } from 'didi';
import { Simulation } from './simulation.js';
import { Verification } from './verification/service.js';

export type { DeployDiagnostic } from '../verify/diagnose.js';
export type { LogRow } from './run/history.js';
export type { SimulationConfig } from './settings.js';
export type { VerificationConfig } from './verification/service.js';
export type { Simulation, Verification };

/** An entry for the `additionalModules` of a modeler or viewer. It adds the services `simulation` and `verification`. */
const simulationModule: ModuleDeclaration = {
  __init__: ['simulation', 'verification'],
  simulation: ['type', Simulation],
  verification: ['type', Verification],
};
export default simulationModule;
