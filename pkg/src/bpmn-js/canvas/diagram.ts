// Finds elements on the canvas, across the planes of collapsed sub-processes.
import type { Model } from '../model.js';
import type { Drawn, Services } from '../services.js';

/** The room that the marks need around an element or the diagram, in pixels. */
export const MARGIN = 40;

export class Diagram {
  constructor(
    readonly services: Services,
    readonly model: Model,
  ) {}

  drawn(id: string): Drawn | undefined {
    const element = this.services.elementRegistry.get(id) as Drawn | undefined;
    return element?.parent && !element.hidden ? element : undefined;
  }

  /** Whether it is on the plane that the canvas shows. */
  isShown(id: string): boolean {
    const { canvas } = this.services;
    const element = this.drawn(id);
    return element !== undefined && canvas.findRoot(element) === canvas.getRootElement();
  }

  /** The element if it is shown, or else the collapsed sub-process that stands for it. */
  shown(id: string): string | undefined {
    for (let part = this.model.get(id); part; part = part.$parent) if (this.isShown(part.id)) return part.id;
    return undefined;
  }

  /** Opens the element's plane, and scrolls to it. */
  reveal(id: string): void {
    let part = this.model.get(id);
    while (part && !this.drawn(part.id)) part = part.$parent;
    if (part) this.services.canvas.scrollToElement(part.id, MARGIN);
  }
}
