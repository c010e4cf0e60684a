// The bpmn-js module: one entry for `additionalModules`.
import type { ModuleDeclaration } from 'didi';
import { Simulation } from './simulation.js';

export type { Simulation };
const simulationModule: ModuleDeclaration = { __init__: ['simulation'], simulation: ['type', Simulation] };
export default simulationModule;
