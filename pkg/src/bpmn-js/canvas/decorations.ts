// Keeps the overlays and marker classes of bpmn-js equal to a list of marks.
import { html, type Keyed } from '../dom.js';
import type { Drawn, Point, Services } from '../services.js';
import { arrange, type Placed } from './arrange.js';
import { pointAt } from './geometry.js';

/** Where on a shape, as shares of its width and height. On a connection, each is at the middle. */
const PLACES = {
  action: [0, 0],
  above: [0.5, 0],
  corner: [1, 0],
  tokens: [0, 1],
  below: [0.5, 1],
  problem: [1, 0.5],
} as const;

export type Mark = { elementId: string } & ({ marker: string } | ({ place: keyof typeof PLACES } & Keyed));

export class Decorations {
  /** By key, how to take each mark away. */
  #shown = new Map<string, () => void>();
  readonly #placed = new Set<Placed>();
  #isArranged = true;

  constructor(readonly services: Services) {
    // Marks do not shrink as far as the diagram does. The overlays are scaled by a listener before this one.
    services.eventBus.on('canvas.viewbox.changed', 500, () => this.#arrange());
  }

  show(marks: Mark[]): void {
    const keyOf = (mark: Mark): string => `${mark.elementId} ${'marker' in mark ? mark.marker : mark.place + mark.key}`;
    const wanted = new Map(marks.map((mark) => [keyOf(mark), mark]));
    for (const [key, remove] of this.#shown) {
      if (wanted.has(key)) continue;
      this.#shown.delete(key);
      remove();
    }
    for (const [key, mark] of wanted) {
      const element = this.services.elementRegistry.get(mark.elementId) as Drawn | undefined;
      if (element?.parent && !element.hidden && !this.#shown.has(key)) this.#shown.set(key, this.#add(mark, element));
    }
    if (!this.#isArranged) this.#arrange();
  }

  #arrange(): void {
    this.#isArranged = true;
    arrange([...this.#placed], this.services.canvas.getContainer());
  }

  #add(mark: Mark, element: Drawn): () => void {
    const { canvas, overlays, elementRegistry } = this.services;
    if ('marker' in mark) {
      canvas.addMarker(element, mark.marker);
      return () => {
        if (elementRegistry.get(element.id)) canvas.removeMarker(element, mark.marker);
      };
    }
    // A label above the shape would be covered.
    const label = element.label as Drawn | undefined;
    const place = mark.place === 'above' && !element.waypoints && label && label.y < element.y ? 'below' : mark.place;
    const [across, down] = PLACES[place];
    const { x, y } = element.waypoints
      ? middleOf(element.waypoints)
      : { x: element.width * across, y: element.height * down };
    const node = html(
      'div',
      { class: `bw-mark bw-at-${place}${element.waypoints ? ' bw-on-flow' : ''}` },
      mark.build(),
    );
    // Zoomed out, the marks of the run stay readable, and warnings shrink to leave them room.
    const scale = place === 'problem' ? true : { min: 0.75 };
    const id = overlays.add(element, 'bw', { html: node, position: { left: x, top: y }, scale });
    const outline = element.waypoints ? null : elementRegistry.getGraphics(element).querySelector('.djs-visual > *');
    const placed = { node, shape: outline ?? undefined, moves: freedomOf(node, element) };
    this.#placed.add(placed);
    this.#isArranged = false;
    return () => {
      overlays.remove(id);
      this.#placed.delete(placed);
      this.#isArranged = false;
    };
  }
}

/** Buttons keep their corner, except on a boundary event, where it may lie in the activity. */
function freedomOf(node: Element, element: Drawn): Placed['moves'] {
  if (node.querySelector('.bw-chip')) return 'around';
  return element.host && node.querySelector('.bw-action') ? 'corner' : undefined;
}

/** The middle is measured from the corner of the connection's box, because overlays are placed that way. */
function middleOf(points: Point[]): Point {
  const { x, y } = pointAt(points, 0.5);
  return { x: x - Math.min(...points.map((point) => point.x)), y: y - Math.min(...points.map((point) => point.y)) };
}
