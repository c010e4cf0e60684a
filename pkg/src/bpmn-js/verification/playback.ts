// Plays a finding's trace with tokens. It only draws what the trace says, and needs no engine.
import type { Finding } from '../../verify/types.js';
import { lengthOf, pointAt } from '../canvas/geometry.js';
import { svg } from '../dom.js';
import type { Drawn, Services } from '../services.js';

/** In milliseconds: how long a token takes for a flow, unless the whole trace would then take too long. */
const [FLOW_TIME, TRACE_TIME] = [450, 12_000];
const RADIUS = 9;
/** The room around an element that is scrolled into view, in pixels. */
const MARGIN = 80;
const JOINS = new Set(['bpmn:ParallelGateway', 'bpmn:InclusiveGateway', 'bpmn:ComplexGateway']);

interface Token {
  flow: Drawn;
  node: SVGElement;
  /** The share of the flow at which it comes to rest. */
  rest: number;
}

export class Playback {
  readonly #services: Services;
  #tokens: Token[] = [];
  #marks: [elementId: string, marker: string][] = [];
  /** Counts the stops, so that a trace which is being played notices one. */
  #round = 0;

  constructor(services: Services) {
    this.#services = services;
    services.eventBus.on('root.set', () => this.#tokens.forEach((token) => this.#place(token, token.rest)));
  }

  async play({ trace = [], elementId = '' }: Finding): Promise<void> {
    this.stop();
    const round = this.#round;
    const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    const duration = isCalm ? 0 : Math.min(FLOW_TIME, TRACE_TIME / trace.length);
    let begin = performance.now();
    for (const passage of trace) {
      this.#takeTokensAt(passage.elementId);
      const moving = passage.flows.flatMap((id) => this.#addToken(id));
      if (moving.length === 0) continue;
      while (performance.now() < begin + duration) {
        for (const token of moving) this.#place(token, (token.rest * (performance.now() - begin)) / duration);
        await new Promise(requestAnimationFrame);
        if (round !== this.#round) return;
      }
      for (const token of moving) this.#place(token, token.rest);
      begin += duration;
    }
    if (!this.#drawn(elementId)) return;
    this.#services.canvas.scrollToElement(elementId, MARGIN);
    this.#mark(elementId, 'bw-highlight');
  }

  stop(): void {
    this.#round++;
    for (const { node } of this.#tokens.splice(0)) node.remove();
    for (const [id, marker] of this.#marks.splice(0))
      if (this.#drawn(id)) this.#services.canvas.removeMarker(id, marker);
  }

  #drawn(id: string): Drawn | undefined {
    const element = this.#services.elementRegistry.get(id) as Drawn | undefined;
    return element?.parent ? element : undefined;
  }

  #mark(id: string, marker: string): void {
    this.#services.canvas.addMarker(id, marker);
    this.#marks.push([id, marker]);
  }

  /** A token rests before a node until the trace says that it has passed it, or a boundary event has taken it. */
  #takeTokensAt(id: string): void {
    const element = this.#drawn(id);
    if (!element) return;
    const { cancelActivity } = element.businessObject as { cancelActivity?: boolean };
    const holder = element.host && cancelActivity !== false ? (element.host as Drawn) : element;
    const waiting = this.#tokens.filter(({ flow }) => flow.target === holder);
    const firstOnEachFlow = waiting.filter((token) => token === waiting.find(({ flow }) => flow === token.flow));
    const taken = JOINS.has(element.type as string) ? firstOnEachFlow : waiting.slice(0, 1);
    for (const { node } of taken) node.remove();
    this.#tokens = this.#tokens.filter((token) => !taken.includes(token));
  }

  #addToken(flowId: string): Token[] {
    const flow = this.#drawn(flowId);
    if (!flow?.waypoints) return [];
    const ahead = this.#tokens.filter((token) => token.flow === flow).length;
    const rest = Math.max(0, 1 - ((2 * ahead + 1) * (RADIUS + 1)) / lengthOf(flow.waypoints));
    const node = svg('circle', { class: 'bw-token bw-traced', 'data-flow': flowId, r: RADIUS });
    this.#services.canvas.getLayer('bw-trace', 1000).append(node);
    this.#mark(flowId, 'bw-traced-flow');
    const token = { flow, node, rest };
    this.#tokens.push(token);
    return [token];
  }

  #place({ flow, node }: Token, share: number): void {
    const { canvas } = this.#services;
    const { x, y } = pointAt(flow.waypoints ?? [], share);
    node.setAttribute('transform', `translate(${x} ${y})`);
    const isShown = !flow.hidden && canvas.findRoot(flow) === canvas.getRootElement();
    node.setAttribute('visibility', isShown ? 'visible' : 'hidden');
  }
}
