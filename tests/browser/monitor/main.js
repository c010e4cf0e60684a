// A page with the live diagram.
import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import 'bpmn-wasm/monitor.css';
import NavigatedViewer from 'bpmn-js/lib/NavigatedViewer';
import monitorModule from 'bpmn-wasm/monitor';

globalThis.create = (monitor) => {
  globalThis.viewer = new NavigatedViewer({
    container: 'body',
    height: 700,
    additionalModules: [monitorModule],
    monitor,
  });
  globalThis.monitor = globalThis.viewer.get('monitor');
};
