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
    frame.addEventListener('focusin', ({ target }) => {
      if (target !== this.#clicked) this.#clicked = null;
    });
    const onKey = ({ key }: KeyboardEvent): void => {
      if (key === 'Tab') this.#clicked = null;
    };
    frame.addEventListener('keydown', onKey, listen);
  }

  /** Whether a control has the focus only because it was clicked. `:focus-visible` forgets that at the first key. */
  get isFromPointer(): boolean {
    return this.#clicked !== null && this.#clicked === document.activeElement;
  }

  /**
   * Makes a change that may remove the focused control. The focus then goes to the control that took its place, or else
   * to the diagram, so that the keys still work.
   */
  keep(change: () => void): void {
    const { isFromPointer } = this;
    const focused = document.activeElement;
    const area = [...this.frame.children].find((child) => child.contains(focused));
    change();
    if (!area || focused?.isConnected) return;
    const name = focused?.ariaLabel;
    const buttons = name && area.isConnected ? [...area.querySelectorAll('button')] : [];
    const replacement = buttons.find(({ ariaLabel }) => ariaLabel === name);
    if (!replacement) return this.canvas.focus();
    if (isFromPointer) this.#clicked = replacement;
    replacement.focus({ preventScroll: true });
  }
}

/** Finds the control around the target that Space would press. */
export const controlAt = (target: EventTarget | null): Element | null => (target as Element).closest('button, summary');
