import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-wasm/bpmn-js.css';
import Modeler from 'bpmn-js/lib/Modeler';
import simulationModule from 'bpmn-wasm/bpmn-js';

window.modeler = new Modeler({ container: 'body', height: 700, additionalModules: [simulationModule] });
