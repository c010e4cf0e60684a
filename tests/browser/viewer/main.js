// A page with the module in each viewer of bpmn-js.
import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-wasm/bpmn-js.css';
import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer';
import Viewer from 'bpmn-js/lib/Viewer';
import simulationModule from 'bpmn-wasm/bpmn-js';

globalThis.show = async (kind, xml, simulation) => {
  const options = { container: 'body', height: 700, additionalModules: [simulationModule], simulation };
  globalThis.viewer = new { Viewer, NavigatedViewer }[kind](options);
  await globalThis.viewer.importXML(xml);
};
