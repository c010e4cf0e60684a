import type ElementFactory from 'bpmn-js/lib/features/modeling/ElementFactory';
import type Modeling from 'bpmn-js/lib/features/modeling/Modeling';
import BpmnModeler from 'bpmn-js/lib/Modeler';
import simulationModule, { type Simulation, type Verification } from 'bpmn-wasm/bpmn-js';
import bw from 'bpmn-wasm/moddle.json';
import type CommandStack from 'diagram-js/lib/command/CommandStack';
import type Canvas from 'diagram-js/lib/core/Canvas';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry';
import type EventBus from 'diagram-js/lib/core/EventBus';
import type AutoPlace from 'diagram-js/lib/features/auto-place/AutoPlace';
import type Overlays from 'diagram-js/lib/features/overlays/Overlays';
import type Rules from 'diagram-js/lib/features/rules/Rules';
import type Selection from 'diagram-js/lib/features/selection/Selection';
import type { Injector } from 'didi';
import { findDraft } from './documents/draft';
import { steadyContextPad } from './editing/context-pad';
import { completeCopying } from './editing/copying';
import { lastingTimers } from './editing/timers';
import type { Vendor } from './vendors/vendor';

export type Modeler = BpmnModeler<{
  autoPlace: AutoPlace;
  canvas: Canvas;
  commandStack: CommandStack;
  directEditing: { complete(): void };
  elementFactory: ElementFactory;
  elementRegistry: ElementRegistry;
  eventBus: EventBus;
  injector: Injector;
  modeling: Modeling;
  overlays: Overlays;
  rules: Rules;
  selection: Selection;
  simulation: Simulation;
  verification: Verification;
}>;

// Other namespaces need no descriptor: bpmn-js carries what it does not know through to the saved file.
export const descriptorsFor = (vendor: Vendor): Record<string, object> => ({ bw, ...vendor.descriptors });

/** The verifier and its WebAssembly are ten times the page. One who only glances at the first example needs neither. */
const inUse = new Promise<unknown>((resolve) => {
  if (location.hash || findDraft()) resolve(undefined);
  for (const type of ['pointermove', 'pointerdown', 'keydown', 'change', 'drop', 'hashchange']) {
    addEventListener(type, resolve, { capture: true, once: true });
  }
});

export function createModeler(container: HTMLElement, vendor: Vendor): Modeler {
  const modeler: Modeler = new BpmnModeler({
    container,
    additionalModules: [simulationModule, steadyContextPad, completeCopying, lastingTimers, ...vendor.behaviours],
    moddleExtensions: descriptorsFor(vendor),
    simulation: {
      gestures: 'always',
      worker: () => new Worker(new URL('./simulator.ts', import.meta.url), { type: 'module' }),
    },
    verification: {
      ready: inUse,
      worker: () => new Worker(new URL('./verifier.ts', import.meta.url), { type: 'module' }),
    },
  });
  const canvas = modeler.get('canvas');
  canvas.getContainer().querySelector(':scope > svg')?.setAttribute('aria-label', 'Diagram');
  const observer = new ResizeObserver(() => canvas.resized());
  observer.observe(container);
  modeler.on('diagram.destroy', () => observer.disconnect());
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
