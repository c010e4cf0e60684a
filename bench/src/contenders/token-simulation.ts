// The simulator core of bpmn-js-token-simulation, with no DOM, renderer or animation.
import simulatorModule from 'bpmn-js-token-simulation/lib/simulator';
import type { Element, Scope, Simulator, Trace } from 'bpmn-js-token-simulation/lib/simulator';
import { BpmnModdle, type BusinessObject } from 'bpmn-moddle';
import EventBus from 'diagram-js/lib/core/EventBus';
import { Injector } from 'didi';
import type { Contender } from '../contender.js';
import { PROCESS, work } from '../models.js';

export const tokenSimulation: Contender = {
  name: 'Simulator core',
  async prepare({ xml, choices }) {
    const { simulator, elements } = await load(xml);
    const process = elements.get(PROCESS)!;
    if (choices) steer(simulator, elements, choices);
    for (const task of elements.values()) if (task.type === 'bpmn:ServiceTask') simulator.waitAtElement(task);
    const waiting = new Map<string, Scope>();

    function resume(instance: Scope): boolean {
      const scope = instance.children.find(({ destroyed }) => !destroyed)!;
      const [subscription] = scope.subscriptions;
      simulator.trigger({ event: subscription!.event, scope });
      return instance.completed;
    }

    async function serve(instance: Scope): Promise<boolean> {
      do await work();
      while (!resume(instance));
      return true;
    }

    function run(): boolean | Promise<boolean> {
      const instance = simulator.signal({ element: process });
      return instance.completed || serve(instance);
    }

    return {
      run,
      async trace() {
        const completed: string[] = [];
        const record = ({ action, element }: Trace): void => {
          if (action === 'exit' && element.businessObject.$instanceOf('bpmn:FlowNode')) completed.push(element.id);
        };
        simulator.on('trace', record);
        await run();
        simulator.off('trace', record);
        return completed;
      },
      park(key) {
        const instance = simulator.signal({ element: process });
        waiting.set(key, instance);
        return !instance.completed;
      },
      correlate(key) {
        const instance = waiting.get(key)!;
        waiting.delete(key);
        return resume(instance);
      },
    };
  },
  deployer: (xml) => async () => (await load(xml)).elements.has(PROCESS),
};

async function load(xml: string): Promise<{ simulator: Simulator; elements: Map<string, Element> }> {
  const { elementsById } = await new BpmnModdle().fromXML(xml);
  const elements = new Map<string, Element>();
  register(elementsById[PROCESS]!, elements);
  return { simulator: createSimulator(elements), elements };
}

/** The simulator evaluates no conditions: it reads a gateway's way from its configuration, once per visit. */
function steer(simulator: Simulator, elements: Map<string, Element>, choices: string[][]): void {
  const split = elements.get('split')!;
  const flows = choices.map((ids) => ids.map((id) => elements.get(id)));
  const ways = split.type === 'bpmn:ExclusiveGateway' ? flows.flat() : flows;
  let visits = 0;
  simulator.setConfig(split, {});
  Object.defineProperty(simulator.getConfig(split), 'activeOutgoing', { get: () => ways[visits++ % ways.length] });
}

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
