// Draws a moment on the canvas.
import { html } from '../dom.js';
import { formatCount } from '../format.js';
import type { Model } from '../model.js';
import type { Drawn, Services } from '../services.js';
import type { Moment } from './moment.js';

type Marker = 'passed' | 'cancelled' | 'active' | 'problem' | 'current';
type Badge = 'tokens' | 'incidents' | 'passes';

export class Marks {
  readonly #services: Services;
  /** By key, how to take each mark away. */
  readonly #shown = new Map<string, () => void>();
  #wanted = new Map<string, () => () => void>();

  constructor(services: Services) {
    this.#services = services;
  }

  /** `currentId` is the element of the chosen step. */
  show(moment: Moment, model: Model, currentId?: string): void {
    for (const [id, count] of moment.passes) {
      this.#mark(id, 'passed');
      if (count > 1 && model.is(id, 'FlowNode')) this.#badge(id, 'passes', `×${formatCount(count)}`, 'Times completed');
    }
    for (const id of moment.cancelled) this.#mark(id, 'cancelled');

    for (const [id, count] of moment.tokens) {
      this.#mark(id, 'active');
      for (const outer of subProcessesAround(id, model)) this.#mark(outer, 'active');
      // An open sub-process shows the tokens inside it.
      const isOpen = model.is(id, 'SubProcess') && this.#drawn(id)?.collapsed !== true;
      if (!isOpen) this.#badge(id, 'tokens', formatCount(count), 'Tokens');
    }

    const problems = moment.waits.filter(({ kind }) => kind === 'incident').map(({ elementId }) => elementId);
    if (moment.failedAt !== undefined) problems.push(moment.failedAt);
    for (const id of new Set(problems)) {
      const hiding = subProcessesAround(id, model).filter((outer) => this.#drawn(outer)?.collapsed === true);
      for (const shown of [id, ...hiding]) {
        this.#mark(shown, 'problem');
        this.#badge(shown, 'incidents', '!', moment.status === 'failed' ? 'Failed here' : 'Incident');
      }
    }
    if (currentId !== undefined) this.#mark(currentId, 'current');
    this.#commit();
  }

  clear(): void {
    this.#commit();
  }

  /** Leaves alone the marks that stay. */
  #commit(): void {
    for (const [key, remove] of this.#shown) {
      if (this.#wanted.has(key)) continue;
      this.#shown.delete(key);
      remove();
    }
    for (const [key, add] of this.#wanted) {
      if (!this.#shown.has(key)) this.#shown.set(key, add());
    }
    this.#wanted = new Map();
  }

  #drawn(id: string): Drawn | undefined {
    const element = this.#services.elementRegistry.get(id) as Drawn | undefined;
    return element?.parent && !element.hidden ? element : undefined;
  }

  #mark(id: string, marker: Marker): void {
    const { canvas } = this.#services;
    const element = this.#drawn(id);
    if (!element) return;
    this.#wanted.set(`${marker} ${id}`, () => {
      canvas.addMarker(element, `bw-monitor-${marker}`);
      return () => canvas.removeMarker(element, `bw-monitor-${marker}`);
    });
  }

  #badge(id: string, badge: Badge, text: string, title: string): void {
    const { overlays } = this.#services;
    const element = this.#drawn(id);
    if (!element || element.waypoints) return;
    // Events and gateways have their label below them.
    const isLow = badge === 'passes' && !element.label;
    const position = { left: badge === 'tokens' ? 0 : element.width, top: isLow ? element.height : 0 };
    this.#wanted.set(`${badge} ${text} ${title} ${id}`, () => {
      const node = html('div', { class: `bw-monitor-badge bw-monitor-${badge}`, title }, text);
      const overlay = overlays.add(element, 'bw-monitor', { html: node, position, scale: { min: 0.75 } });
      return () => overlays.remove(overlay);
    });
  }
}

function subProcessesAround(id: string, model: Model): string[] {
  const ids = [];
  for (let part = model.get(id)?.$parent; part?.$instanceOf('bpmn:SubProcess'); part = part.$parent) ids.push(part.id);
  return ids;
}
