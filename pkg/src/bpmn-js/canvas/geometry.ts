// Positions along a connection.
import type { Point } from '../services.js';

const distance = (a: Point, b: Point): number => Math.hypot(b.x - a.x, b.y - a.y);

export function lengthOf(points: Point[]): number {
  return points.slice(1).reduce((sum, point, index) => sum + distance(points[index]!, point), 0);
}

/** `share` is from 0 at the first point to 1 at the last. */
export function pointAt(points: Point[], share: number): Point {
  let rest = lengthOf(points) * share;
  let from = points[0] ?? { x: 0, y: 0 };
  for (const to of points.slice(1)) {
    const length = distance(from, to);
    if (rest < length)
      return { x: from.x + ((to.x - from.x) * rest) / length, y: from.y + ((to.y - from.y) * rest) / length };
    rest -= length;
    from = to;
  }
  return from;
}
