// On an upright phone, the status is the handle of the sheet.

/** A press that moves by so many pixels is a swipe. */
const SWIPE = 16;

/** `move` gets true for a swipe upwards, false for one downwards, and nothing for a tap. */
export function makeHandle(node: HTMLElement, move: (open?: boolean) => void): void {
  let from: number | undefined;
  node.addEventListener('pointerdown', ({ pointerId, clientY }) => {
    // The style sheet decides where the panel is a sheet.
    from = getComputedStyle(node).position === 'absolute' ? clientY : undefined;
    if (from !== undefined) node.setPointerCapture(pointerId);
  });
  node.addEventListener('pointerup', ({ clientY }) => {
    if (from === undefined || Math.abs(clientY - from) < SWIPE) return;
    move(clientY < from);
    from = undefined;
  });
  // Opening any earlier would put a control of the sheet under this click.
  node.addEventListener('click', () => {
    if (from !== undefined) move();
  });
}
