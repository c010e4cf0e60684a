// The parts of bpmn-js that the module uses. All come from the injector, so it imports no code of bpmn-js.
import type BaseViewer from 'bpmn-js/lib/BaseViewer.js';
import type CanvasModule from 'diagram-js/lib/core/Canvas.js';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry.js';
import type EventBusModule from 'diagram-js/lib/core/EventBus.js';
import type Overlays from 'diagram-js/lib/features/overlays/Overlays.js';
import type { Element } from 'diagram-js/lib/model/Types.js';

export type Canvas = CanvasModule.default;
export type EventBus = EventBusModule.default;

export interface Services {
  bpmnjs: BaseViewer.default;
  canvas: Canvas;
  elementRegistry: ElementRegistry.default;
  eventBus: EventBus;
  overlays: Overlays.default;
}

export interface Injector {
  get<T>(name: string, strict?: boolean): T;
}

export interface Point {
  x: number;
  y: number;
}

/** A shape or a connection on the canvas. */
export type Drawn = Element & Point & { width: number; height: number; waypoints?: Point[]; hidden?: boolean };

/** Before the listeners of bpmn-js, which use up to a few thousand. */
export const FIRST = 100_000;
