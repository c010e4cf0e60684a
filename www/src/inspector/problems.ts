// What the engine would say on deploying the diagram: a badge on each element, and the sentences in the inspector.
import type { DeployDiagnostic } from 'bpmn-wasm/bpmn-js';
import type { Element } from 'bpmn-js/lib/model/Types';
import { byId, create } from '../dom';
import type { Modeler } from '../modeler';
import { describe, reveal } from './outline';

const OVERLAY = 'problem';

const sentence = ({ message }: DeployDiagnostic): string => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** A diagnostic may also be about the document, a process or a message, which have no shape. */
function shapeOf(modeler: Modeler, { elementId = '' }: DeployDiagnostic): Element | undefined {
  const element = modeler.get('elementRegistry').get(elementId) as Element | undefined;
  return element?.parent ? element : undefined;
}

export function showBadges(modeler: Modeler): void {
  const overlays = modeler.get('overlays');
  overlays.remove({ type: OVERLAY });
  const byElement = new Map<Element, DeployDiagnostic[]>();
  for (const diagnostic of modeler.get('verification').diagnostics) {
    const element = shapeOf(modeler, diagnostic);
    if (element) byElement.set(element, [...(byElement.get(element) ?? []), diagnostic]);
  }
  for (const [element, diagnostics] of byElement) {
    const severity = diagnostics.some((one) => one.severity === 'error') ? 'error' : 'warning';
    const title = diagnostics.map(sentence).join('\n');
    const onclick = (): void => reveal(modeler, element.id);
    // The inspector's list serves the keyboard.
    const html = create(
      'button',
      { className: `badge ${severity}`, title, ariaLabel: title, tabIndex: -1, onclick },
      '!',
    );
    overlays.add(element, OVERLAY, { html, position: positionOn(element), scale: { min: 0.8 } });
  }
}

/** A shape's corner, or the middle of a flow's middle segment. Overlays count from the corner of the element's box. */
function positionOn(element: Element): { left: number; top: number } {
  const points = element.waypoints as { x: number; y: number }[] | undefined;
  if (!points) return { left: -9, top: -9 };
  const middle = Math.floor(points.length / 2);
  const offset = (axis: 'x' | 'y'): number =>
    (points[middle - 1]![axis] + points[middle]![axis]) / 2 - Math.min(...points.map((point) => point[axis])) - 9;
  return { left: offset('x'), top: offset('y') };
}

let listed = '';

/** Lists those of the selected element, or all if there is none. */
export function listProblems(modeler: Modeler, selected: Element | undefined): void {
  const all = modeler.get('verification').diagnostics;
  const diagnostics = selected ? all.filter(({ elementId }) => elementId === selected.id) : all;
  // A row that was made anew between a press and its release would lose the click.
  const key = JSON.stringify([selected?.id, diagnostics]);
  if (key === listed) return;
  listed = key;

  const rows = diagnostics.map((diagnostic) => {
    const row = create('li', { className: diagnostic.severity }, sentence(diagnostic));
    const element = selected ? undefined : shapeOf(modeler, diagnostic);
    if (element) row.prepend(create('button', { onclick: () => reveal(modeler, element.id) }, describe(element)));
    return row;
  });
  byId('problems').replaceChildren(...rows);
}
