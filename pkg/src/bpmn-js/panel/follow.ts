// Keeps a list scrolled to its end, for as long as the user has not scrolled back.

/** In pixels. Zooming makes positions fractional. */
const SLACK = 4;

/** Gives the function through which to change the list's content. */
export function followEnd(list: HTMLElement): (change: () => void) => void {
  let isFollowing = true;
  let top = 0;

  // Only scrolling up stops the following. The list also leaves its end when its neighbours grow and it shrinks.
  function observe(): void {
    if (list.scrollHeight - list.scrollTop - list.clientHeight < SLACK) isFollowing = true;
    else if (list.scrollTop < top) isFollowing = false;
    top = list.scrollTop;
  }

  function update(change?: () => void): void {
    observe();
    change?.();
    if (isFollowing) list.scrollTop = list.scrollHeight;
    top = list.scrollTop;
  }

  list.addEventListener('scroll', observe);
  new ResizeObserver(() => update()).observe(list);
  return update;
}
