// Builds DOM nodes. Text only ever becomes a text node, so nothing from a model or a variable is read as markup.
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function fill<T extends Element>(node: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) node.setAttribute(name, String(value));
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

export function html<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[K] {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function button(attributes: Attributes, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = html('button', { type: 'button', ...attributes }, ...children);
  node.addEventListener('click', onClick);
  return node;
}

/** The attributes of a control that shows no text. */
export function named(name: string): Attributes {
  return { 'aria-label': name, title: name };
}

/** Leaves equal text alone, so that a live region does not repeat itself. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** One node of a list. It is built again only when its key changes, so the key covers all that it shows. */
export interface Keyed {
  key: string;
  build: () => HTMLElement;
}

export function keyed(parts: unknown[], build: () => HTMLElement): Keyed {
  return { key: JSON.stringify(parts), build };
}

const lists = new WeakMap<Element, Map<string, HTMLElement>>();

/** Makes the children match the items. Nodes that stay are not touched, so they keep focus and typed text. */
export function reconcile(parent: Element, items: Keyed[]): void {
  const before = lists.get(parent);
  const after = new Map(items.map(({ key, build }) => [key, before?.get(key) ?? build()]));
  lists.set(parent, after);
  for (const [key, node] of before ?? []) if (!after.has(key)) node.remove();
  let next = parent.firstChild;
  for (const node of after.values()) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const ICONS = {
  play: 'M5 2.5v11l9-5.5z',
  pause: 'M4 3h3v10H4zM9 3h3v10H9z',
  stop: 'M3.5 3.5h9v9h-9z',
  step: 'M3 3v10l7-5zM11 3h2v10h-2z',
  skip: 'M1.5 3.5v9L8 8zM8 3.5v9L14.5 8z',
  reset: 'M8 2.5a5.5 5.5 0 1 1-5.4 6.5h1.9A3.7 3.7 0 1 0 8 4.3V6.5L4 3.4 8 .3z',
  rewind: 'M14.5 3.5v9L8 8zM8 3.5v9L1.5 8z',
  fire: 'M9.5 1 3 9h4l-.5 6L13 7H9z',
  check: 'm6.3 13-4.5-4.5 1.5-1.5 3 3 6.4-6.5L14.2 5z',
  flow: 'M2 7h8L7 4l1.4-1.4L13.8 8l-5.4 5.4L7 12l3-3H2z',
  inside: 'M4.4 3 11 9.6V5h2v8H5v-2h4.6L3 4.4z',
  warning: 'M7 3h2v6.5H7zM7 11h2v2H7z',
  remove: 'm4.2 3 3.8 3.8L11.8 3 13 4.2 9.2 8l3.8 3.8-1.2 1.2L8 9.2 4.2 13 3 11.8 6.8 8 3 4.2z',
  panel: 'M1 2h14v12H1zm1.5 1.5v9H9.5v-9z',
};
export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGSVGElement {
  return svg('svg', { class: 'bw-icon', viewBox: '0 0 16 16', 'aria-hidden': true }, svg('path', { d: ICONS[name] }));
}
