// The diagrams of one file, and the tabs that lead to them.
import { importBpmnDiagram } from 'bpmn-js/lib/import/Importer';
import type { Root } from 'diagram-js/lib/model/Types';
import { byId, create } from './dom';
import { fit, type Modeler } from './modeler';
import { child, children, is, type Part, text } from './parts';
import type { Stage } from './stage';

const subjectOf = (diagram: Part): Part | undefined => child(child(diagram, 'plane'), 'bpmnElement');

const drawnIn = (diagram: Part): Part[] =>
  children(child(diagram, 'plane'), 'planeElement').flatMap((shape) => child(shape, 'bpmnElement') ?? []);

const rootOf = (modeler: Modeler, diagram: Part): Root | undefined =>
  modeler
    .get('canvas')
    .getRootElements()
    .find((root) => root.di === child(diagram, 'plane')) as Root | undefined;

/** The diagram of a collapsed sub-process is reached from its shape, and one that is empty leads nowhere. */
function diagramsOf(modeler: Modeler): Part[] {
  return children(modeler.getDefinitions() as Part | undefined, 'diagrams').filter((diagram) => {
    const subject = subjectOf(diagram);
    const isTop = is(subject, 'Process') || is(subject, 'Collaboration');
    return isTop && (drawnIn(diagram).length > 0 || rootOf(modeler, diagram));
  });
}

/**
 * bpmn-js draws only a file's first diagram, and forgets the undo steps and the simulation when it opens another. So
 * the others are drawn too, on layers of their own. It can draw an element only once, which rules out some.
 */
export async function drawOtherDiagrams(modeler: Modeler): Promise<void> {
  const canvas = modeler.get('canvas');
  const registry = modeler.get('elementRegistry');
  const first = canvas.getRootElement();
  for (const diagram of diagramsOf(modeler)) {
    const parts = [subjectOf(diagram), ...drawnIn(diagram)];
    if (parts.some((part) => registry.get(text(part, 'id')))) continue;
    await importBpmnDiagram(modeler, modeler.getDefinitions(), diagram);
  }
  canvas.setRootElement(first);
}

async function show(modeler: Modeler, diagram: Part): Promise<void> {
  const root = rootOf(modeler, diagram);
  if (root) modeler.get('canvas').setRootElement(root);
  else {
    await modeler.open(diagram);
    await drawOtherDiagrams(modeler);
    // The simulation and the verifier take this as the sign that there is a diagram again.
    modeler.get('eventBus').fire('import.done', { warnings: [] });
  }
  fit(modeler);
}

function titleOf(diagram: Part, position: number): string {
  const subject = subjectOf(diagram);
  const [pool] = children(subject, 'participants');
  return [diagram, subject, pool].map((part) => text(part, 'name')).find(Boolean) ?? `Diagram ${position + 1}`;
}

export function connectDiagrams(stage: Stage): void {
  const tabs = byId('diagrams');
  stage.on(['root.set', 'import.done'], () => {
    const { modeler } = stage;
    const diagrams = diagramsOf(modeler);
    const hadFocus = tabs.contains(document.activeElement);
    const buttons = diagrams.map((diagram, position) => {
      const isShown = modeler.get('canvas').getRootElement() === rootOf(modeler, diagram);
      const onclick = (): void => {
        stage.commitTyping();
        void show(modeler, diagram);
      };
      const look = { className: 'action quiet', ariaCurrent: String(isShown) };
      return create('button', { ...look, onclick }, titleOf(diagram, position));
    });
    tabs.replaceChildren(...buttons);
    tabs.hidden = diagrams.length < 2;
    if (hadFocus) tabs.querySelector<HTMLElement>('[aria-current=true]')?.focus();
  });
}
