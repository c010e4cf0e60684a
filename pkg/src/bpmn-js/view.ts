// Puts the toggle, the toolbar, the panel and the marks on the page, and passes clicks and keys on.
import { Decorations } from './canvas/decorations.js';
import { diagnosticMarks, runMarks } from './canvas/marks.js';
import { Framing } from './canvas/framing.js';
import { Gestures } from './canvas/gestures.js';
import { aimedAt } from './canvas/taps.js';
import { TokenLayer } from './canvas/tokens.js';
import type { Attempt, Context } from './context.js';
import { button, icon } from './dom.js';
import { Focus } from './focus.js';
import { messageOf } from './format.js';
import { commandOf } from './keys.js';
import { Panel } from './panel/panel.js';
import { Toolbar } from './panel/toolbar.js';
import { Presses } from './presses.js';
import { FIRST, type Drawn, type Services } from './services.js';
import type { Session } from './session.js';
import type { SimulationConfig } from './settings.js';
import type { Controls } from './controls.js';

/** The screens on which the panel starts closed. `styles/narrow.css` lays them out. */
const SMALL_SCREEN = '(max-width: 700px), (max-height: 500px)';

export class View {
  /** The box of bpmn-js around the canvas. The controls take their room from it. */
  readonly #frame: HTMLElement;
  readonly #focus: Focus;
  readonly #presses: Presses;
  readonly #gestures: Gestures;
  readonly #framing: Framing;
  readonly #toggle: HTMLElement;
  readonly #toolbar: Toolbar;
  readonly #panel = new Panel(() => this.render());
  readonly #decorations: Decorations;
  readonly #tokenLayer: TokenLayer;
  #context?: Context;
  #refusal?: string;
  #highlighted?: string;
  #isPanelOpen = !matchMedia(SMALL_SCREEN).matches;

  constructor(
    readonly simulation: Controls,
    readonly services: Services,
    readonly gestures: SimulationConfig['gestures'] = 'simulating',
  ) {
    const { canvas, eventBus } = services;
    this.#frame = canvas.getContainer().parentElement!;
    this.#focus = new Focus(this.#frame, canvas);
    const isOurs = (target: Element): boolean => simulation.active || this.#toggle.contains(target);
    this.#presses = new Presses(this.#frame, isOurs, () => this.render());
    this.#gestures = new Gestures(services);
    this.#gestures.enable(gestures === 'always');
    this.#framing = new Framing(services);
    this.#decorations = new Decorations(services);
    this.#tokenLayer = new TokenLayer(canvas);
    this.#toolbar = new Toolbar(simulation, this.#attempt, (open = !this.#isPanelOpen) => this.#setPanelOpen(open));
    this.#toggle = button({ class: 'bw-toggle', 'aria-keyshortcuts': 'T' }, () =>
      this.#attempt(() => simulation.toggle()),
    );
    this.#labelToggle(false);
    this.#frame.prepend(this.#toggle);
    this.#frame.addEventListener('keydown', (event) => this.#onKey(event), { capture: true });
    eventBus.on<{ element: Drawn }>('element.click', FIRST, ({ element }) => this.#onClick(element));
    eventBus.on('root.set', () => {
      if (this.#context) queueMicrotask(() => this.render());
    });
  }

  showActive(): void {
    const { active } = this.simulation;
    this.#labelToggle(active);
    if (this.gestures === 'simulating') this.#gestures.enable(active);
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
    // Only the panel says why a diagram cannot be simulated.
    if (!session && this.simulation.diagnostics.length > 0) this.#setPanelOpen(true);
    this.render();
  }

  showMany(): void {
    this.#panel.select('many');
    this.#setPanelOpen(true);
  }

  render(): void {
    if (this.#presses.isHeld) return this.frame();
    const context = this.#context;
    const { diagnostics, active } = this.simulation;
    const isMany = this.#panel.tab === 'many';
    const many = isMany ? this.#panel.many?.tab : undefined;
    const marks = diagnosticMarks(diagnostics);
    if (context) marks.push(...(isMany ? (many?.marks ?? []) : runMarks(context)));
    const highlighted = context?.session.diagram.shown(this.#highlighted ?? '');
    if (highlighted) marks.push({ elementId: highlighted, marker: 'bw-highlight' });
    this.#focus.keep(() => {
      this.#decorations.show(marks);
      if (!active) return;
      const state = { refusal: this.#refusal, isPanelOpen: this.#isPanelOpen, hint: many?.hint };
      this.#toolbar.render(context?.session, state);
      this.#panel.render(diagnostics);
    });
    if (context) this.#focus.handOver(!context.session.run.canStep);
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

  #labelToggle(active: boolean): void {
    const label = active ? 'Stop simulating' : 'Simulate';
    this.#toggle.title = `${label} (T)`;
    this.#toggle.replaceChildren(icon(active ? 'stop' : 'play'), label);
  }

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
    this.#framing.keepInView(resize, active && matchMedia(SMALL_SCREEN).matches);
  }

  #onKey(event: KeyboardEvent): void {
    const command = commandOf(event, this.simulation, this.#focus.isFromPointer);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    this.#attempt(() => command(this.simulation));
  }

  #onClick(clicked: Drawn): false | undefined {
    const { simulation } = this;
    if (!simulation.active) return undefined;
    const element = this.#aimedAt(clicked);
    const { id } = element.businessObject as { id: string };
    const model = this.#context?.session.model;
    // The background of a plane stands for its sub-process, but nobody means that by clicking it.
    if (model && element.parent && (model.is(id, 'FlowNode') || model.is(id, 'SequenceFlow'))) {
      if (this.#panel.tab === 'many') return this.#showSettings(id);
      this.#attempt(() => {
        const wasTriggered = simulation.trigger(id);
        if (!wasTriggered && model.is(id, 'Activity')) simulation.togglePause(id);
      });
    }
    return false;
  }

  #showSettings(elementId: string): false {
    const tab = this.#panel.many?.tab;
    if (tab?.hasSettings(elementId)) {
      this.#setPanelOpen(true);
      tab.showSettings(elementId);
    }
    return false;
  }

  /** A mouse means what it has hit. A finger may mean something close by that offers an action. */
  #aimedAt(hit: Drawn): Drawn {
    const tap = this.#gestures.touchedAt;
    const session = this.#context?.session;
    if (!tap || !session || this.#panel.tab === 'many') return hit;
    const { diagram, model, actions } = session;
    const offered = [...actions.keys()].filter((id) => diagram.isShown(id));
    const isOnActivity =
      model.is(hit.id, 'Activity') && !model.get(hit.id)?.flowElements?.some(({ id }) => diagram.isShown(id));
    const aimed = aimedAt(this.services, tap, offered, isOnActivity);
    return aimed === undefined ? hit : diagram.drawn(aimed)!;
  }
}
