// Holds the modeler. A file of another vendor needs a new one, so the rest of the page always asks for it here.
import { createModeler, type Modeler } from './modeler';
import { standard, type Vendor } from './vendors/vendor';

type Listener = (event: { trigger?: string }) => void;

export class Stage {
  readonly #container: HTMLElement;
  readonly #listeners: [events: string[], listener: Listener][] = [];
  #vendor = standard;
  #modeler: Modeler;

  constructor(container: HTMLElement) {
    this.#container = container;
    this.#modeler = createModeler(container, standard);
  }

  get modeler(): Modeler {
    return this.#modeler;
  }

  get vendor(): Vendor {
    return this.#vendor;
  }

  /** Listens to the present modeler and to all later ones. */
  on(events: string[], listener: Listener): void {
    this.#listeners.push([events, listener]);
    this.#modeler.on(events, listener);
  }

  switchTo(vendor: Vendor): void {
    if (vendor === this.#vendor) return;
    this.#modeler.destroy();
    this.#vendor = vendor;
    this.#modeler = createModeler(this.#container, vendor);
    for (const [events, listener] of this.#listeners) this.#modeler.on(events, listener);
  }

  /** A field or label commits its text when it loses the focus, which a shortcut or a drop does not take from it. */
  commitTyping(): void {
    this.#modeler.get('directEditing').complete();
    this.#modeler.get('eventBus').fire('propertiesPanelPopup.commit');
    const focused = document.activeElement;
    if (!(focused instanceof HTMLElement) || !focused.closest('#fields')) return;
    focused.blur();
    focused.focus();
  }
}
