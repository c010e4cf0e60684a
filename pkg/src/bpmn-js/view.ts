// Puts the toggle, the toolbar, the panel and the marks on the page, and passes clicks and keys on.
import { Decorations } from './canvas/decorations.js';
import { diagnosticMarks, heatMarks, runMarks } from './canvas/marks.js';
import { keepInView } from './canvas/diagram.js';
import { TokenLayer } from './canvas/tokens.js';
import type { Attempt, Context } from './context.js';
import { button, icon } from './dom.js';
import { Focus } from './focus.js';
import { messageOf } from './format.js';
import { commandOf } from './keys.js';
import { Panel } from './panel/panel.js';
import { Toolbar } from './panel/toolbar.js';
import { FIRST, type Drawn, type Services } from './services.js';
import type { Session } from './session.js';
import type { Controls } from './controls.js';

export class View {
  /** The box of bpmn-js around the canvas. The controls take their room from it. */
  readonly #frame: HTMLElement;
  readonly #focus: Focus;
  readonly #toggle: HTMLElement;
  readonly #toolbar: Toolbar;
  readonly #panel = new Panel(() => this.render());
  readonly #decorations: Decorations;
  readonly #tokenLayer: TokenLayer;
  #context?: Context;
  #refusal?: string;
  #highlighted?: string;
  #isPanelOpen = true;

  constructor(
    readonly simulation: Controls,
    readonly services: Services,
  ) {
    const { canvas, eventBus } = services;
    this.#frame = canvas.getContainer().parentElement!;
    this.#focus = new Focus(this.#frame, canvas);
    this.#decorations = new Decorations(services);
    this.#tokenLayer = new TokenLayer(canvas);
    this.#toolbar = new Toolbar(simulation, this.#attempt, () => this.#setPanelOpen(!this.#isPanelOpen));
    const attributes = { class: 'bw-toggle', 'aria-pressed': false, 'aria-keyshortcuts': 'T', title: 'Simulate (T)' };
    this.#toggle = button(attributes, () => this.#attempt(() => simulation.toggle()), icon('play'), 'Simulate');
    this.#frame.prepend(this.#toggle);
    this.#frame.addEventListener('keydown', (event) => this.#onKey(event), { capture: true });
    eventBus.on<{ element: Drawn }>('element.click', FIRST, ({ element }) => this.#onClick(element));
    eventBus.on('root.set', () => {
      if (this.#context) queueMicrotask(() => this.render());
    });
  }

  showActive(): void {
    const { active } = this.simulation;
    this.#toggle.firstChild?.replaceWith(icon(active ? 'stop' : 'play'));
    this.#toggle.setAttribute('aria-pressed', String(active));
    this.#focus.keep(() => {
      if (active) {
        this.#toggle.after(this.#toolbar.node);
        this.services.canvas.getContainer().after(this.#panel.node);
      } else {
        this.#toolbar.node.remove();
        this.#panel.node.remove();
      }
    });
    this.#layOut();
  }

  show(session: Session | undefined): void {
    const highlight = (elementId?: string): void => {
      this.#highlighted = elementId;
      // Removing a focused row calls this in the middle of a render.
      queueMicrotask(() => this.render());
    };
    this.#context = session && { simulation: this.simulation, session, attempt: this.#attempt, highlight };
    this.#refusal = this.#highlighted = undefined;
    this.#focus.keep(() => this.#panel.show(this.#context));
    this.render();
  }

  showMany(): void {
    this.#panel.select('many');
    this.#setPanelOpen(true);
  }

  render(): void {
    const context = this.#context;
    const { diagnostics, active } = this.simulation;
    const heat = this.#panel.tab === 'many' ? context?.session.batch.result : undefined;
    const marks = diagnosticMarks(diagnostics);
    if (context) marks.push(...(heat ? heatMarks(heat, context) : runMarks(context)));
    const highlighted = context?.session.diagram.shown(this.#highlighted ?? '');
    if (highlighted) marks.push({ elementId: highlighted, marker: 'bw-highlight' });
    this.#focus.keep(() => {
      this.#decorations.show(marks);
      if (!active) return;
      const state = { refusal: this.#refusal, isPanelOpen: this.#isPanelOpen, hasHeat: heat !== undefined };
      this.#toolbar.render(context?.session, state);
      this.#panel.render(diagnostics);
    });
    this.frame();
  }

  frame(): void {
    this.#tokenLayer.show(this.#context?.session);
  }

  readonly #attempt: Attempt = (action) => {
    const report = (refusal?: string): void => {
      if (refusal === this.#refusal) return;
      this.#refusal = refusal;
      this.render();
    };
    new Promise((resolve) => resolve(action())).then(
      () => report(),
      (error: unknown) => report(messageOf(error)),
    );
  };

  #setPanelOpen(isOpen: boolean): void {
    this.#isPanelOpen = isOpen;
    this.#layOut();
    this.render();
  }

  #layOut(): void {
    const { active } = this.simulation;
    const resize = (): void => {
      this.#frame.classList.toggle('bw-active', active);
      this.#frame.classList.toggle('bw-docked', active && this.#isPanelOpen);
      this.#panel.node.hidden = !this.#isPanelOpen;
    };
    keepInView(this.services, resize);
  }

  #onKey(event: KeyboardEvent): void {
    const command = commandOf(event, this.simulation, this.#focus.isFromPointer);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    this.#attempt(() => command(this.simulation));
  }

  #onClick(element: Drawn): false | undefined {
    const { simulation } = this;
    if (!simulation.active) return undefined;
    const { id } = element.businessObject as { id: string };
    const model = this.#context?.session.model;
    // The background of a plane stands for its sub-process, but nobody means that by clicking it.
    if (model && element.parent && (model.is(id, 'FlowNode') || model.is(id, 'SequenceFlow'))) {
      // The heat map would hide what the click does.
      this.#panel.select('one');
      this.#attempt(() => {
        const wasTriggered = simulation.trigger(id);
        if (!wasTriggered && model.is(id, 'Activity')) simulation.togglePause(id);
      });
    }
    return false;
  }
}
