// Finds elements on the canvas, across the planes of collapsed sub-processes.
import type { Model } from '../model.js';
import type { Drawn, Services } from '../services.js';

/** The room around a fitted diagram, in pixels, which the marks need. */
const MARGIN = 40;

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

/** Changes the canvas's size. The diagram stays where it is on the screen, unless it would no longer be seen whole. */
export function keepInView({ canvas, elementRegistry }: Services, resize: () => void): void {
  // Asking an empty canvas for its view would give it a root.
  if (elementRegistry.getAll().length === 0) return resize();
  const isWhole = (): boolean => {
    const { inner, x, y, width, height } = canvas.viewbox();
    return inner.x >= x && inner.y >= y && inner.x + inner.width <= x + width && inner.y + inner.height <= y + height;
  };
  const top = (): number => canvas.getContainer().getBoundingClientRect().top;
  const [wasWhole, topBefore] = [isWhole(), top()];
  resize();
  canvas.resized();
  if (top() !== topBefore) canvas.scroll({ dx: 0, dy: topBefore - top() });
  if (!wasWhole || isWhole()) return;
  const { inner, outer, scale: before } = canvas.viewbox();
  // On a phone, the full margin would take half of the canvas.
  const room = (size: number): number => Math.max(size - 2 * MARGIN, size * 0.8);
  const scale = Math.min(before, room(outer.width) / inner.width, room(outer.height) / inner.height);
  if (!(scale > 0)) return;
  const [width, height] = [outer.width / scale, outer.height / scale];
  canvas.viewbox({ x: inner.x + (inner.width - width) / 2, y: inner.y + (inner.height - height) / 2, width, height });
}
