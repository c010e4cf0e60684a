/** An element of index.html. */
export const byId = <T extends HTMLElement = HTMLElement>(id: string): T => document.getElementById(id) as T;

/** Makes an element. Strings among its children become text, never markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const icon = (name: string): HTMLElement =>
  create('span', { className: `icon bpmn-icon-${name}`, ariaHidden: 'true' });

export const onClick = (id: string, action: () => unknown): void =>
  byId(id).addEventListener('click', () => void action());

/** Shows a dialog of index.html. Resolves to the value of the button that closed it, which is empty for Escape. */
export async function ask(id: string): Promise<string> {
  const dialog = byId<HTMLDialogElement>(id);
  dialog.returnValue = '';
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
  return dialog.returnValue;
}
