import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import 'bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css';
import Modeler from 'bpmn-js/lib/Modeler';
import bw from 'bpmn-wasm/moddle.json';

export const createModeler = (container: HTMLElement): Modeler =>
  new Modeler({ container, additionalModules: [], moddleExtensions: { bw } });
