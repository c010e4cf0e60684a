// The diagram as a list, for those who do not point at it.
import type { Element } from 'bpmn-js/lib/model/Types';
import type { Modeler } from '../modeler';
import { child, kindOf, type Part, text } from '../parts';

/** The shapes on show, and then the flows. */
export function elementsOf(modeler: Modeler): Element[] {
  const canvas = modeler.get('canvas');
  const root = canvas.getRootElement();
  return (modeler.get('elementRegistry').getAll() as Element[])
    .filter((element) => element.parent && !element.labelTarget && !element.hidden && canvas.findRoot(element) === root)
    .sort((one, other) => Number('waypoints' in one) - Number('waypoints' in other));
}

const nameOf = (part: Part): string => text(part, 'name') || kindOf(part);

export function describe(element: Element): string {
  const part = element.businessObject as Part;
  const [source, target] = element.type.endsWith('Flow') ? [child(part, 'sourceRef'), child(part, 'targetRef')] : [];
  if (source && target) return `${nameOf(source)} → ${nameOf(target)}`;
  return `${kindOf(part)}: ${text(part, 'name') || element.id}`;
}

/** Selects the element, in whichever diagram of the file it is. */
export function reveal(modeler: Modeler, id: string): void {
  const element = modeler.get('elementRegistry').get(id) as Element | undefined;
  if (element?.parent) modeler.get('canvas').scrollToElement(element);
  modeler.get('selection').select(element?.parent ? element : null);
}
