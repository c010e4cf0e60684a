// The Web Worker in which many runs take place.
import { serveModeler } from 'bpmn-wasm/simulate';

serveModeler();
