import type BpmnFactory from 'bpmn-js/lib/features/modeling/BpmnFactory';
import type ElementFactory from 'bpmn-js/lib/features/modeling/ElementFactory';
import type Modeling from 'bpmn-js/lib/features/modeling/Modeling';
import BpmnModeler from 'bpmn-js/lib/Modeler';
import simulationModule, { type Simulation } from 'bpmn-wasm/bpmn-js';
import bw from 'bpmn-wasm/moddle.json';
import type CommandStack from 'diagram-js/lib/command/CommandStack';
import type Canvas from 'diagram-js/lib/core/Canvas';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry';
import type AutoPlace from 'diagram-js/lib/features/auto-place/AutoPlace';
import type Rules from 'diagram-js/lib/features/rules/Rules';
import type Selection from 'diagram-js/lib/features/selection/Selection';

export type Modeler = BpmnModeler<{
  autoPlace: AutoPlace;
  bpmnFactory: BpmnFactory;
  canvas: Canvas;
  commandStack: CommandStack;
  directEditing: { complete(): void };
  elementFactory: ElementFactory;
  elementRegistry: ElementRegistry;
  modeling: Modeling;
  rules: Rules;
  selection: Selection;
  simulation: Simulation;
}>;

// Other namespaces need no descriptor: bpmn-js carries what it does not know through to the saved file.
export const moddleExtensions = { bw };

export function createModeler(container: HTMLElement): Modeler {
  const modeler: Modeler = new BpmnModeler({
    container,
    additionalModules: [simulationModule],
    moddleExtensions,
    simulation: {
      gestures: 'always',
      worker: () => new Worker(new URL('./simulator.ts', import.meta.url), { type: 'module' }),
    },
    verification: { worker: () => new Worker(new URL('./verifier.ts', import.meta.url), { type: 'module' }) },
  });
  const canvas = modeler.get('canvas');
  canvas.getContainer().querySelector(':scope > svg')?.setAttribute('aria-label', 'Diagram');
  new ResizeObserver(() => canvas.resized()).observe(container);
  return modeler;
}

/** Room for the palette and the controls. */
const MARGIN = { left: 120, right: 24, top: 64, bottom: 64 };
/** On a phone the palette lies along the bottom. */
const PHONE_MARGIN = { left: 12, right: 12, top: 48, bottom: 60 };
/** A diagram that has just been begun leaves room to grow to the right. */
const NARROWEST = 560;

/** Shows the whole diagram, at no more than its natural size. */
export function fit(modeler: Modeler): void {
  const canvas = modeler.get('canvas');
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  const margin = matchMedia('(width <= 700px), (height <= 500px)').matches ? PHONE_MARGIN : MARGIN;
  const width = Math.max(1, outer.width - margin.left - margin.right);
  const height = Math.max(1, outer.height - margin.top - margin.bottom);
  const span = Math.max(inner.width, NARROWEST);
  const scale = Math.min(1, width / span, height / inner.height);
  canvas.viewbox({
    x: Math.round(inner.x + span / 2 - (margin.left + width / 2) / scale),
    y: Math.round(inner.y + inner.height / 2 - (margin.top + height / 2) / scale),
    width: outer.width / scale,
    height: outer.height / scale,
  });
}
