// A finger is wider than an event in a diagram that fits a phone. This finds what it was aimed at.
import type { Point, Services } from '../services.js';

/** How many pixels beside its target a tap may land. */
const REACH = 20;
/** The same where the tap has landed on an activity, which it may have meant. */
const SHORT_REACH = 3;

/** Gives the element, among those that offer an action, whose shape or button is nearest to the tap. */
export function aimedAt(
  { canvas, elementRegistry }: Services,
  tap: Point,
  offered: string[],
  isOnActivity: boolean,
): string | undefined {
  let best: { id: string; fromCentre: number } | undefined;
  for (const id of offered) {
    const button = canvas.getContainer().querySelector(`[data-container-id="${CSS.escape(id)}"] .bw-at-action`);
    const shape = elementRegistry.getGraphics(id).querySelector(':scope.djs-shape > .djs-hit');
    for (const target of [button, shape]) {
      if (!target) continue;
      const { left, right, top, bottom } = target.getBoundingClientRect();
      const fromEdge = Math.hypot(Math.max(left - tap.x, tap.x - right, 0), Math.max(top - tap.y, tap.y - bottom, 0));
      const fromCentre = Math.hypot((left + right) / 2 - tap.x, (top + bottom) / 2 - tap.y);
      if (fromEdge > (isOnActivity ? SHORT_REACH : REACH)) continue;
      if (!best || fromCentre < best.fromCentre) best = { id, fromCentre };
    }
  }
  return best?.id;
}
