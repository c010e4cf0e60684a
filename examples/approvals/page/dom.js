// Builds nodes. A string only ever becomes a text node, so no name or variable is read as markup.

/** @type {(id: string) => HTMLInputElement} */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
export const node = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Builds the children again only if their data has changed, so that a refresh takes no focus away.
 * @type {(parent: Element, data: unknown, build: () => Node[]) => void}
 */
export const fill = (parent, data, build) => {
  const json = JSON.stringify(data);
  if (shown.get(parent) !== json) parent.replaceChildren(...build());
  shown.set(parent, json);
};
