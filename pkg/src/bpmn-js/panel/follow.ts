// Keeps a list scrolled to its end, for as long as the user has not scrolled back.

/** In pixels. Zooming makes positions fractional. */
const SLACK = 4;

/** Gives the function through which to change the list's content. */
export function followEnd(list: HTMLElement): (change: () => void) => void {
  let isFollowing = true;
  let top = 0;

  // Being away from the end is no sign of the user's wish: the list also shrinks when its neighbours grow.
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
