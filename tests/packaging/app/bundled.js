// A bundler's entry. With several of the package's entries in use, the code that finds the modules moves to a chunk.
import * as modeler from 'bpmn-wasm/bpmn-js';
import * as stores from 'bpmn-wasm/indexeddb';
import './page.js';

window.others = [modeler, stores];
window.startWorker = () => new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
