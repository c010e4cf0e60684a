// Keeps the diagram in view while the controls take room from the canvas and give it back.
import type { Services } from '../services.js';
import { MARGIN } from './diagram.js';

export class Framing {
  /** The view that the last fit gave, and the zoom that the user had before. */
  #fitted?: { view: string; zoom: number };

  constructor(readonly services: Services) {}

  /**
   * Changes the canvas's size. The diagram stays where it is on the screen, unless it would no longer be seen whole. Then
   * it is fitted, now and after each later change, until the user moves it. With `fillsCanvas`, a diagram that is seen
   * whole also grows into the room that there is, up to its natural size.
   */
  keepInView(resize: () => void, fillsCanvas = false): void {
    const { canvas, elementRegistry } = this.services;
    // Asking an empty canvas for its view would give it a root.
    if (elementRegistry.getAll().length === 0) return resize();
    const top = (): number => canvas.getContainer().getBoundingClientRect().top;
    const [wasWhole, topBefore] = [this.#isWhole(), top()];
    const earlierZoom = this.#fitted?.view === this.#view() ? this.#fitted.zoom : undefined;
    resize();
    canvas.resized();
    if (top() !== topBefore) canvas.scroll({ dx: 0, dy: topBefore - top() });
    if (fillsCanvas && wasWhole) this.#fit(1);
    else if (earlierZoom !== undefined || (wasWhole && !this.#isWhole()))
      this.#fit(earlierZoom ?? canvas.viewbox().scale);
  }

  #fit(zoom: number): void {
    const { canvas } = this.services;
    const { inner, outer } = canvas.viewbox();
    // On a phone, the full margin would take too much of the canvas.
    const room = (size: number): number => Math.max(size - 2 * MARGIN, size * 0.9);
    const scale = Math.min(zoom, room(outer.width) / inner.width, room(outer.height) / inner.height);
    if (!(scale > 0)) return;
    const [width, height] = [outer.width / scale, outer.height / scale];
    canvas.viewbox({ x: inner.x + (inner.width - width) / 2, y: inner.y + (inner.height - height) / 2, width, height });
    this.#fitted = { view: this.#view(), zoom };
  }

  #isWhole(): boolean {
    const { inner, x, y, width, height } = this.services.canvas.viewbox();
    return inner.x >= x && inner.y >= y && inner.x + inner.width <= x + width && inner.y + inner.height <= y + height;
  }

  #view(): string {
    const { x, y, scale } = this.services.canvas.viewbox();
    return `${x} ${y} ${scale}`;
  }
}
