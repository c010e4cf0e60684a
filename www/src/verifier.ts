// The Web Worker that verifies the diagram while it is drawn.
import { serveModeler } from 'bpmn-wasm/verify';

serveModeler();
