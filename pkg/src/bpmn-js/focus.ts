// Keeps the focus among the controls as they come and go, and knows how it came there.
import type { Canvas } from './services.js';

export class Focus {
  #clicked: Element | null = null;

  constructor(
    readonly frame: HTMLElement,
    readonly canvas: Canvas,
  ) {
    const listen = { capture: true };
    frame.addEventListener('pointerdown', ({ target }) => (this.#clicked = controlAt(target)), listen);
    frame.addEventListener('focusin', ({ target }) => target === this.#clicked || (this.#clicked = null));
    frame.addEventListener('keydown', ({ key }) => key === 'Tab' && (this.#clicked = null), listen);
  }

  /** Whether a control has the focus only because it was clicked. `:focus-visible` forgets that at the first key. */
  get isFromPointer(): boolean {
    return this.#clicked !== null && this.#clicked === document.activeElement;
  }

  /** When the focused control goes, one that took its place gets the focus, or else the diagram, so the keys still work. */
  keep(change: () => void): void {
    const { isFromPointer } = this;
    const focused = document.activeElement;
    const area = [...this.frame.children].find((child) => child.contains(focused));
    change();
    if (!area || focused?.isConnected) return;
    const name = focused?.ariaLabel;
    const twin =
      name && area.isConnected && [...area.querySelectorAll('button')].find(({ ariaLabel }) => ariaLabel === name);
    if (!twin) return this.canvas.focus();
    if (isFromPointer) this.#clicked = twin;
    twin.focus({ preventScroll: true });
  }
}

/** The control there that Space would press. */
export const controlAt = (target: EventTarget | null): Element | null => (target as Element).closest('button, summary');
