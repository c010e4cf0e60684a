// Keeps the focus among the controls as they come and go, and knows how it came there.
import type { Canvas } from './services.js';

export class Focus {
  #clicked: Element | null = null;
  /** Set while the diagram holds the focus for an action that has yet to come. */
  #handover?: { isInPanel: boolean; isFromPointer: boolean };

  constructor(
    readonly frame: HTMLElement,
    readonly canvas: Canvas,
  ) {
    const listen = { capture: true };
    const onPointer = ({ target }: PointerEvent): void => {
      this.#clicked = controlAt(target);
      this.#handover = undefined;
    };
    frame.addEventListener('pointerdown', onPointer, listen);
    frame.addEventListener('focusin', ({ target }) => {
      if (target !== this.#clicked) this.#clicked = null;
    });
    const onKey = ({ key }: KeyboardEvent): void => {
      if (key !== 'Tab') return;
      this.#clicked = null;
      this.#handover = undefined;
    };
    frame.addEventListener('keydown', onKey, listen);
  }

  /** Whether a control has the focus only because it was clicked. `:focus-visible` forgets that at the first key. */
  get isFromPointer(): boolean {
    return this.#clicked !== null && this.#clicked === document.activeElement;
  }

  /**
   * Makes a change that may remove the focused control. The focus then goes to the control that took its place, or else
   * to the diagram, so that the keys still work, until `handOver` finds the next action.
   */
  keep(change: () => void): void {
    const { isFromPointer } = this;
    const focused = document.activeElement;
    const area = [...this.frame.children].find((child) => child.contains(focused));
    const wasAction = focused?.matches('.bw-action, .bw-offers *, .bw-rewind');
    change();
    if (!area || focused?.isConnected) return;
    const name = focused?.ariaLabel;
    const buttons = name && area.isConnected ? [...area.querySelectorAll('button')] : [];
    const replacement = buttons.find(({ ariaLabel }) => ariaLabel === name);
    if (replacement) return this.#give(replacement, isFromPointer);
    this.canvas.focus();
    if (wasAction) this.#handover = { isInPanel: area.matches('.bw-panel') && !isFromPointer, isFromPointer };
  }

  /** Moves the focus on to the next action, once there is one. A start counts only when no token can move. */
  handOver(isAtRest: boolean): void {
    if (!document.activeElement?.matches('.djs-container > svg')) this.#handover = undefined;
    if (!this.#handover) return;
    const { isInPanel, isFromPointer } = this.#handover;
    const find = (selector: string): HTMLElement | undefined =>
      [...this.frame.querySelectorAll<HTMLElement>(selector)].find((node) => node.offsetParent !== null);
    const inPanel = isInPanel ? find('.bw-offers button:not(.bw-start)') : undefined;
    const next = inPanel ?? find('.bw-action:not(.bw-start)') ?? (isAtRest ? find('.bw-start') : undefined);
    if (next) this.#give(next, isFromPointer);
  }

  #give(control: HTMLElement, isFromPointer: boolean): void {
    if (isFromPointer) this.#clicked = control;
    // A mark outside the view must not scroll the canvas, which bpmn-js would not know of.
    control.focus({ preventScroll: isFromPointer || !control.closest('.bw-panel') });
  }
}

/** Finds the control around the target that Space would press. */
export const controlAt = (target: EventTarget | null): Element | null => (target as Element).closest('button, summary');
