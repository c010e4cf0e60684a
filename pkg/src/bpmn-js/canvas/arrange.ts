// Moves marks aside where they would cover a name, a shape or each other. It measures the screen, in pixels.

export interface Placed {
  node: HTMLElement;
  /** The outline of its element, unless that is a flow. */
  shape?: Element;
  /** A button may go to another corner of its shape, and a chip anywhere around it. */
  moves?: 'corner' | 'around';
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** The distances from its shape that a chip tries, at natural size. */
const GAPS = [4, 14, 26, 38];
/** In how many steps a chip slides along a side. */
const SLIDES = 8;
/** How many pixels of distance are worth one square pixel of overlap. */
const OVERLAP_COST = 4;

export function arrange(marks: Placed[], diagram: Element): void {
  if (!marks.some(({ moves }) => moves)) return;
  // All is measured before anything moves, so that the browser lays the page out once.
  for (const { node } of marks) node.style.translate = '';
  const boxesOf = (selector: string): Box[] => [...diagram.querySelectorAll(selector)].map(boxOf);
  const shapes = boxesOf('.djs-shape > .djs-visual > :first-child:not(text)');
  const taken = boxesOf('.djs-label');
  const view = boxOf(diagram);
  const measured = marks.map(({ node, shape, moves }) => {
    const box = boxOf(node);
    // On a flow, the overlay around the mark is a point.
    return { node, moves, box, anchor: boxOf(shape ?? node.parentElement!), scale: box.width / node.offsetWidth };
  });

  // Buttons go before chips, so that none moves from under the pointer when a chip comes.
  for (const turn of [undefined, 'corner', 'around']) {
    for (const { node, moves, box, anchor, scale } of measured) {
      if (moves !== turn || box.width === 0) continue;
      if (!moves) {
        taken.push(box);
        continue;
      }
      const reach = grown(anchor, box.width + GAPS.at(-1)! * scale);
      // What the element lies in, such as its pool, is no obstacle.
      const neighbours = shapes.filter((shape) => !contains(shape, anchor));
      const obstacles = [...taken, ...neighbours].filter((other) => overlap(other, reach) > 0);
      const places = moves === 'corner' ? corners(box, anchor) : around(box, anchor, scale);
      const best = cheapest(box, places, obstacles, anchor, view);
      if (best !== box) node.style.translate = `${(best.x - box.x) / scale}px ${(best.y - box.y) / scale}px`;
      taken.push(best);
    }
  }
}

function cheapest(usual: Box, others: Box[], obstacles: Box[], anchor: Box, view: Box): Box {
  // The edge of the canvas hides a mark as an obstacle does, which matters if its element can be seen.
  const cutOff = (box: Box): number =>
    contains(view, anchor) ? Math.round(box.width * box.height - overlap(box, view)) : 0;
  const covered = (box: Box): number => obstacles.reduce((sum, other) => sum + overlap(box, other), cutOff(box));
  if (covered(usual) === 0) return usual;
  const target = centreOf(anchor);
  const costs = [usual, ...others].map((box) => {
    const { x, y } = centreOf(box);
    return { box, cost: covered(box) * OVERLAP_COST + Math.round(Math.hypot(x - target.x, y - target.y)) };
  });
  return costs.reduce((best, next) => (next.cost < best.cost ? next : best)).box;
}

function corners({ width, height }: Box, anchor: Box): Box[] {
  return [anchor.y, anchor.y + anchor.height].flatMap((y) =>
    [anchor.x, anchor.x + anchor.width].map((x) => ({ x: x - width / 2, y: y - height / 2, width, height })),
  );
}

function around({ width, height }: Box, anchor: Box, scale: number): Box[] {
  return GAPS.flatMap((gap) => {
    const ring = grown(anchor, gap * scale);
    return Array.from({ length: SLIDES + 1 }, (_, step) => {
      const x = anchor.x - width + ((anchor.width + width) * step) / SLIDES;
      const y = anchor.y - height + ((anchor.height + height) * step) / SLIDES;
      return [
        { x, y: ring.y - height, width, height },
        { x, y: ring.y + ring.height, width, height },
        { x: ring.x + ring.width, y, width, height },
        { x: ring.x - width, y, width, height },
      ];
    }).flat();
  });
}

function boxOf(node: Element): Box {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x, y, width, height };
}

const centreOf = ({ x, y, width, height }: Box): { x: number; y: number } => ({ x: x + width / 2, y: y + height / 2 });

const grown = ({ x, y, width, height }: Box, by: number): Box => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

const contains = (outer: Box, { x, y, width, height }: Box): boolean =>
  outer.x <= x && outer.y <= y && outer.x + outer.width >= x + width && outer.y + outer.height >= y + height;

function overlap(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}
