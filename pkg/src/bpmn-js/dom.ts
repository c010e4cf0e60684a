// Builds DOM nodes. Text only ever becomes a text node, so nothing from a model or a variable is read as markup.
export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function fill<T extends Element>(node: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) if (value !== undefined) node.setAttribute(name, String(value));
  node.append(...present(children));
  return node;
}

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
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
