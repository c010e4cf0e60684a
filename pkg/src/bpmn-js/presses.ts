// Makes one press of a control do one thing, although rows and marks come and go under the pointer.
import { controlAt } from './focus.js';

/** Fields have their own use for a double click, and some buttons are meant to be pressed in quick succession. */
const REPEATABLE = 'input, textarea, select, label, .bw-repeats';

export class Presses {
  /** Whether a control is being pressed. Nothing may move until its click, or the click would miss it. */
  isHeld = false;

  constructor(
    frame: HTMLElement,
    /** Whether clicks on this element are the simulation's. */
    isOurs: (target: Element) => boolean,
    readonly onRelease: () => void,
  ) {
    // A finger takes the focus from a field only with the mouse events that follow its pointer events.
    frame.addEventListener('mousedown', (event) => this.#onDown(event), { capture: true });
    const onClick = (event: MouseEvent): void => {
      this.#release();
      const target = event.target as Element;
      if (event.detail < 2 || !isOurs(target) || target.closest(REPEATABLE)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    frame.addEventListener('click', onClick, { capture: true });
  }

  #onDown({ button, target }: MouseEvent): void {
    if (button !== 0 || !controlAt(target)) return;
    this.isHeld = true;
    // A press that ends elsewhere brings no click here.
    addEventListener('mouseup', () => setTimeout(() => this.#release()), { capture: true, once: true });
  }

  #release(): void {
    if (!this.isHeld) return;
    this.isHeld = false;
    this.onRelease();
  }
}
