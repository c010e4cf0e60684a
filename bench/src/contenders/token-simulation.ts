// The simulator core of bpmn-js-token-simulation, with no DOM, renderer or animation.
import simulatorModule, { type Element, type Simulator, type Trace } from 'bpmn-js-token-simulation/lib/simulator';
import { BpmnModdle, type BusinessObject } from 'bpmn-moddle';
import EventBus from 'diagram-js/lib/core/EventBus';
import { Injector } from 'didi';
import type { Contender } from '../contender.js';

export const tokenSimulation: Contender = {
  name: 'token-simulation core',
  async prepare({ xml, processId }) {
    const { elementsById } = await new BpmnModdle().fromXML(xml);
    const elements = new Map<string, Element>();
    const process = register(elementsById[processId]!, elements);
    const simulator = createSimulator(elements);
    return {
      trace() {
        const completed: string[] = [];
        const record = ({ action, element }: Trace): void => {
          if (action === 'exit' && element.businessObject.$instanceOf('bpmn:FlowNode')) completed.push(element.id);
        };
        simulator.on('trace', record);
        simulator.signal({ element: process });
        simulator.off('trace', record);
        return completed;
      },
      run(instances) {
        let ended = 0;
        for (let count = 0; count < instances; count++) if (simulator.signal({ element: process }).completed) ended++;
        return ended;
      },
    };
  },
};

function createSimulator(elements: Map<string, Element>): Simulator {
  const all = [...elements.values()];
  const elementRegistry = {
    get: (id: string) => elements.get(id),
    filter: (test: (element: Element) => boolean) => all.filter(test),
    forEach: (visit: (element: Element) => void) => all.forEach(visit),
  };
  // Counting is cheaper than the random ids that the simulator draws by default.
  let scopes = 0;
  const scopeIds = { next: () => String(scopes++) };
  const host = {
    eventBus: ['type', EventBus],
    elementRegistry: ['value', elementRegistry],
    scopeIds: ['value', scopeIds],
  };
  const injector = new Injector([host, simulatorModule]);
  injector.init();
  return injector.get<Simulator>('simulator');
}

/** Builds the part of bpmn-js's diagram elements that the simulator reads. */
function register(businessObject: BusinessObject, elements: Map<string, Element>, parent?: Element): Element {
  const { id, $type: type, flowElements = [] } = businessObject;
  const element: Element = {
    id,
    type,
    businessObject,
    parent,
    children: [],
    incoming: [],
    outgoing: [],
    attachers: [],
  };
  elements.set(id, element);
  element.children = flowElements.map((child) => register(child, elements, element));
  for (const flow of element.children) {
    const { sourceRef, targetRef } = flow.businessObject;
    flow.source = sourceRef && elements.get(sourceRef.id);
    flow.target = targetRef && elements.get(targetRef.id);
    flow.source?.outgoing.push(flow);
    flow.target?.incoming.push(flow);
  }
  return element;
}
