// The entry of `bpmn-wasm/monitor`. It imports only types of the engine, so it loads no WebAssembly.
import type { ModuleDeclaration } from 'didi';
import { Monitor } from './monitor.js';

export type { MonitorConfig } from './monitor.js';
export type { Monitor };

/** An entry for the `additionalModules` of a viewer. It adds the service `monitor`. */
const monitorModule: ModuleDeclaration = { __init__: ['monitor'], monitor: ['type', Monitor] };
export default monitorModule;
