// Lets one finger pan the diagram and two pinch it. bpmn-js itself knows only the mouse.
import type { Point, Services } from '../services.js';

/** A finger that moves by fewer pixels is tapping. */
const SLOP = 8;
const MIN_ZOOM = 0.1;
const MAX_ZOOM = 4;

export class Gestures {
  /** Where the latest press began, if it was a finger's. The browser may move the click to a control nearby. */
  touchedAt?: Point;
  readonly #container: HTMLElement;
  readonly #fingers = new Map<number, Point>();
  #isMoving = false;

  constructor(readonly services: Services) {
    const container = services.canvas.getContainer();
    this.#container = container;
    container.addEventListener('pointerdown', (event) => this.#onDown(event));
    container.addEventListener('pointermove', (event) => this.#onMove(event));
    for (const type of ['pointerup', 'pointercancel'] as const)
      container.addEventListener(type, ({ pointerId }) => this.#fingers.delete(pointerId));
    const dropClick = (event: MouseEvent): void => {
      if (this.#isMoving && event.detail > 0) event.stopPropagation();
    };
    container.addEventListener('click', dropClick, { capture: true });
  }

  enable(isEnabled: boolean): void {
    this.#container.classList.toggle('bw-gestures', isEnabled);
  }

  #onDown({ pointerId, pointerType, isPrimary, target, clientX: x, clientY: y }: PointerEvent): void {
    if (isPrimary) {
      this.#fingers.clear();
      this.#isMoving = false;
    }
    this.touchedAt = pointerType === 'touch' ? { x, y } : undefined;
    const isOnDiagram = (target as Element).closest('.bw-gestures > svg, .bw-gestures .djs-overlay-container');
    if (this.touchedAt && isOnDiagram) this.#fingers.set(pointerId, this.touchedAt);
  }

  #onMove({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const last = this.#fingers.get(pointerId);
    if (!last) return;
    if (!this.#isMoving && this.#fingers.size === 1 && Math.hypot(x - last.x, y - last.y) < SLOP) return;
    this.#isMoving = true;
    // The mark under the finger may be gone before the finger is lifted.
    this.#container.setPointerCapture(pointerId);
    const before = this.#grip();
    this.#fingers.set(pointerId, { x, y });
    const after = this.#grip();

    // The point of the diagram that lay between the fingers stays between them.
    const { canvas } = this.services;
    const view = canvas.viewbox();
    const zoom = view.scale;
    const wanted = before.spread > 0 ? (zoom * after.spread) / before.spread : zoom;
    const scale = Math.min(Math.max(wanted, Math.min(zoom, MIN_ZOOM)), Math.max(zoom, MAX_ZOOM));
    canvas.viewbox({
      x: view.x + before.x / zoom - after.x / scale,
      y: view.y + before.y / zoom - after.y / scale,
      width: view.outer.width / scale,
      height: view.outer.height / scale,
    });
  }

  /** The middle between the first two fingers, measured from the corner of the canvas, and their distance. */
  #grip(): Point & { spread: number } {
    const [first, second = first] = [...this.#fingers.values()] as [Point, Point?];
    const { left, top } = this.#container.getBoundingClientRect();
    return {
      x: (first.x + second.x) / 2 - left,
      y: (first.y + second.y) / 2 - top,
      spread: Math.hypot(first.x - second.x, first.y - second.y),
    };
  }
}
