// The entry of `bpmn-wasm/verify` for Node, Deno and Bun.
import { createEngine } from '../hosts/node.js';
import { createDiff } from './diff.js';
import { createVerify } from './verify.js';
import { createServe } from './worker.js';

export type * from './types.js';
/** Explores every run that a model can have. It proves the model sound, or gives the runs that break it. */
export const verify = createVerify(createEngine);
/** Lists the positions in which an instance of one document could not migrate to another. */
export const diff = createDiff(createEngine);
/** Makes the Web Worker that calls it verify the diagrams of a modeler. */
export const serveModeler = createServe(verify, createEngine);
