// bpmn-js copies an element when it is pasted or its type is changed. It leaves out most references, some attributes
// that have a default, and all that no descriptor names, such as Flowable's settings. This module copies those too.
import type EventBus from 'diagram-js/lib/core/EventBus';
import type { ModuleDeclaration } from 'didi';
import type { Part } from '../parts';

/** These name something that outlasts the copied element. */
const REFERENCES = new Set(['eventDefinitionRef', 'itemSubjectRef', 'operationRef', 'resourceRef']);
const COLLECTIONS = new Set(['loopDataInputRef', 'loopDataOutputRef']);

/** The user chooses these with the new type. */
const PART_OF_TYPE = new Set(['cancelActivity', 'isInterrupting', 'eventGatewayType']);

/** Before the listeners of bpmn-js and of the vendors, the first of which to answer has the last word. */
const PRIORITY = 2000;

interface Generic extends Part {
  $descriptor: Part['$descriptor'] & { ns: { uri: string } };
  $children?: Generic[];
}

interface Moddle {
  createAny(type: string, namespace: string, properties: object): Generic;
}

function copyEverything(eventBus: EventBus, moddle: Moddle): void {
  const clone = (original: Generic, parent: Part): Generic => {
    const copy = moddle.createAny(original.$type, original.$descriptor.ns.uri, { ...original });
    copy.$parent = parent;
    if (original.$children) copy.$children = original.$children.map((inner) => clone(inner, copy));
    return copy;
  };

  eventBus.on<{ sourceElement: Part; targetElement: Part }>(
    'moddleCopy.canCopyProperties',
    PRIORITY,
    ({ sourceElement, targetElement }) => {
      const attributes = Object.entries(sourceElement.$attrs ?? {}).filter(([name]) => name !== 'xsi:type');
      Object.assign(targetElement.$attrs ?? {}, Object.fromEntries(attributes));
      for (const { name, default: usual } of targetElement.$descriptor.properties ?? []) {
        if (!usual || PART_OF_TYPE.has(name) || !Object.hasOwn(sourceElement, name)) continue;
        Object.assign(targetElement, { [name]: sourceElement.get(name) });
      }
    },
  );

  eventBus.on<{ parent: Part; property?: Partial<Part>; propertyName: string }>(
    'moddleCopy.canCopyProperty',
    PRIORITY,
    ({ parent, property, propertyName }) => {
      if (property?.$descriptor?.isGeneric) return clone(property as Generic, parent);
      if (REFERENCES.has(propertyName)) return Array.isArray(property) ? [...(property as Part[])] : property;
      // A collection that is the activity's own input is copied with it, and the reference would name the old one.
      if (COLLECTIONS.has(propertyName) && property?.$parent?.$instanceOf('bpmn:FlowElementsContainer'))
        return property;
      return undefined;
    },
  );
}

copyEverything.$inject = ['eventBus', 'moddle'];

export const completeCopying: ModuleDeclaration = { __init__: [copyEverything] };
