// What the parts of the panel share.
import { colourOf, type Context } from '../context.js';
import { button, html, named, type Child } from '../dom.js';

export interface Section {
  readonly node: HTMLElement;
  render(): void;
}

export function section(title: Child, className: string, ...content: Child[]): HTMLDetailsElement {
  return html('details', { class: `bw-section ${className}`, open: '' }, html('summary', {}, title), ...content);
}

/** An instance's number, in its colour. */
export function badge(instance: number | undefined): HTMLElement {
  if (instance === undefined) return html('span', { class: 'bw-badge bw-nobody' });
  return html(
    'span',
    { class: `bw-badge ${colourOf(instance)}`, role: 'img', ...named(`Instance ${instance}`) },
    String(instance),
  );
}

/** Outlines its element under the pointer or with the focus, and brings it into view when pressed. */
export function pointer(context: Context, elementId: string | undefined, ...content: Child[]): HTMLElement {
  const reveal = (): void => {
    context.session.diagram.reveal(elementId ?? '');
    context.highlight(elementId);
  };
  return outlining(context, elementId, button({ class: 'bw-pointer' }, reveal, ...content));
}

/** Makes the node outline an element while it is under the pointer or has the focus. */
export function outlining({ highlight }: Context, elementId: string | undefined, node: HTMLElement): HTMLElement {
  for (const type of ['mouseenter', 'focus']) node.addEventListener(type, () => highlight(elementId));
  for (const type of ['mouseleave', 'blur']) node.addEventListener(type, () => highlight());
  return node;
}
