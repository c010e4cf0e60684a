// Draws the tokens that are on their way along a flow.
import { colourOf } from '../context.js';
import { svg } from '../dom.js';
import type { MovingToken } from '../run/player.js';
import type { Canvas } from '../services.js';
import type { Session } from '../session.js';
import { pointAt } from './geometry.js';

const ENVELOPE = 'M-9-6.5h18v13h-18zM-9-6.5 0 1l9-7.5';

export class TokenLayer {
  #nodes = new Map<MovingToken, SVGElement>();

  constructor(readonly canvas: Canvas) {}

  show(session: Session | undefined): void {
    const before = this.#nodes;
    this.#nodes = new Map();
    for (const token of session?.player.movingTokens ?? []) {
      if (!session?.diagram.isShown(token.flowId)) continue;
      const node = before.get(token) ?? this.#add(token, session);
      const { x, y } = pointAt(session.diagram.drawn(token.flowId)?.waypoints ?? [], token.elapsed / token.duration);
      node.setAttribute('transform', `translate(${x} ${y})`);
      this.#nodes.set(token, node);
    }
    for (const [token, node] of before) if (!this.#nodes.has(token)) node.remove();
  }

  #add({ flowId, instanceId }: MovingToken, { model, run }: Session): SVGElement {
    const attributes = {
      class: `bw-token ${colourOf(run.scene.instances.get(instanceId)?.number)}`,
      'data-flow': flowId,
    };
    const node = model.is(flowId, 'MessageFlow')
      ? svg('path', { ...attributes, d: ENVELOPE })
      : svg('circle', { ...attributes, r: 9 });
    this.canvas.getLayer('bw-tokens', 1000).append(node);
    return node;
  }
}
