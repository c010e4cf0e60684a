// Draws the tokens that are on their way along a flow.
import { colourOf } from '../context.js';
import { svg } from '../dom.js';
import type { Travel } from '../run/player.js';
import type { Canvas } from '../services.js';
import type { Session } from '../session.js';
import { pointAt } from './geometry.js';

const ENVELOPE = 'M-9-6.5h18v13h-18zM-9-6.5 0 1l9-7.5';

export class Travellers {
  #nodes = new Map<Travel, SVGElement>();

  constructor(readonly canvas: Canvas) {}

  show(session: Session | undefined): void {
    const before = this.#nodes;
    this.#nodes = new Map();
    for (const travel of session?.player.travels ?? []) {
      if (!session?.stage.isShown(travel.flowId)) continue;
      const node = before.get(travel) ?? this.#add(travel, session);
      const { x, y } = pointAt(session.stage.drawn(travel.flowId)?.waypoints ?? [], travel.elapsed / travel.duration);
      node.setAttribute('transform', `translate(${x} ${y})`);
      this.#nodes.set(travel, node);
    }
    for (const [travel, node] of before) if (!this.#nodes.has(travel)) node.remove();
  }

  #add({ flowId, instanceId }: Travel, { model, run }: Session): SVGElement {
    const attributes = { class: `bw-token ${colourOf(run.scene.actors.get(instanceId)?.number)}`, 'data-flow': flowId };
    const node = model.is(flowId, 'MessageFlow')
      ? svg('path', { ...attributes, d: ENVELOPE })
      : svg('circle', { ...attributes, r: 9 });
    this.canvas.getLayer('bw-tokens', 1000).append(node);
    return node;
  }
}
