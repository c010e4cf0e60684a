// The entry of `bpmn-wasm/properties-panel`.
import type { ModuleDeclaration } from 'didi';
import { PropertiesProvider } from './provider.js';

/**
 * An entry for the `additionalModules` of a modeler that has bpmn-js-properties-panel. It adds the fields for conditions,
 * scripts, calls and loops in standard BPMN, for the `bw:` settings, and for those of vendors without a descriptor.
 */
const propertiesProviderModule: ModuleDeclaration = {
  __init__: ['bpmnWasmPropertiesProvider'],
  bpmnWasmPropertiesProvider: ['type', PropertiesProvider],
};
export default propertiesProviderModule;
