import type Viewer from 'bpmn-js/lib/BaseViewer.js';
import type Canvas from 'diagram-js/lib/core/Canvas.js';
import type EventBus from 'diagram-js/lib/core/EventBus.js';
import { createEngine, type Engine, type EngineOptions, type Variables } from '../hosts/browser.js';
import { button } from './dom.js';

/** The `simulation` service. It fires `simulation.toggled`, with `active`, on the event bus. */
export class Simulation {
  static $inject = ['config.simulation', 'bpmnjs', 'canvas', 'eventBus'];
  active = false;
  engine?: Engine;
  /** What new instances start with. */
  variables: Variables = {};
  /** Switches the simulation on or off. Importing a diagram switches it off. */
  readonly toggle: (active?: boolean) => Promise<void>;

  constructor(config: EngineOptions | undefined, viewer: Viewer.default, canvas: Canvas.default, eventBus: EventBus.default) {
    const toggle = button({ class: 'bw-toggle', 'aria-pressed': false }, () => void this.toggle(), 'Simulate');
    canvas.getContainer().append(toggle);
    this.toggle = async (active = !this.active) => {
      if (active === this.active) return;
      this.active = active;
      toggle.setAttribute('aria-pressed', String(active));
      eventBus.fire('simulation.toggled', { active });
      await this.engine?.close();
      this.engine = active ? await createEngine({ ...config, clock: 'manual' }) : undefined;
      await this.engine?.deploy((await viewer.saveXML()).xml ?? '');
    };
    eventBus.on('diagram.clear', () => void this.toggle(false));
  }
}
