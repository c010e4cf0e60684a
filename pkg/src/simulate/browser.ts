// The entry of `bpmn-wasm/simulate` for pages and Web Workers.
import { createEngine } from '../hosts/browser.js';
import { createDescribe } from './describe.js';
import { createSimulate } from './simulate.js';
import { createServe } from './worker.js';

export type * from './types.js';
/** Runs a BPMN document many times, and counts where the tokens went and how the runs ended. */
export const simulate = createSimulate(createEngine);
/** Tells what `simulate` would make of the same arguments, and runs nothing. */
export const describeSimulation = createDescribe(createEngine);
/** Makes the Web Worker that calls it run the batches of a modeler. */
export const serveModeler = createServe(simulate, describeSimulation);
