// What the benchmark uses of its peers, so that it type-checks without them being installed.

declare module 'bpmn-moddle' {
  export interface BusinessObject {
    id: string;
    $type: string;
    $instanceOf(type: string): boolean;
    flowElements?: BusinessObject[];
    sourceRef?: BusinessObject;
    targetRef?: BusinessObject;
  }
  export class BpmnModdle {
    fromXML(xml: string): Promise<{ elementsById: Record<string, BusinessObject> }>;
  }
}

declare module 'bpmn-js-token-simulation/lib/simulator' {
  import type { BusinessObject } from 'bpmn-moddle';

  export interface Element {
    id: string;
    type: string;
    businessObject: BusinessObject;
    parent?: Element;
    source?: Element;
    target?: Element;
    children: Element[];
    incoming: Element[];
    outgoing: Element[];
    attachers: Element[];
  }
  export interface Trace {
    action: string;
    element: Element;
  }
  export interface Scope {
    completed: boolean;
    destroyed: boolean;
    children: Scope[];
    subscriptions: Set<{ event: object }>;
  }
  export interface Simulator {
    signal(context: { element: Element }): Scope;
    trigger(context: { event: object; scope: Scope }): void;
    waitAtElement(element: Element): void;
    getConfig(element: Element): object;
    setConfig(element: Element, config: object): void;
    on(event: 'trace', listener: (trace: Trace) => void): void;
    off(event: 'trace', listener: (trace: Trace) => void): void;
  }
  const simulatorModule: object;
  export default simulatorModule;
}

declare module 'diagram-js/lib/core/EventBus' {
  const EventBus: new () => object;
  export default EventBus;
}

declare module 'didi' {
  export class Injector {
    constructor(modules: object[]);
    init(): void;
    get<T>(name: string): T;
  }
}

declare module 'feelin' {
  export function evaluate(expression: string, context?: object): { value: unknown };
}
