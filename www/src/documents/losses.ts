// Compares a file with what the modeler would save of it. bpmn-moddle's own warnings name only some of what it drops.
import { BPMN, BPMN_DI } from './xml';

/** A package of bpmn-moddle. */
export interface Descriptor {
  types: { properties?: { name: string; default?: unknown }[] }[];
}

/** The writer declares namespaces and types in its own way. */
const SYNTAX = ['http://www.w3.org/2000/xmlns/', 'http://www.w3.org/2001/XMLSchema-instance'];

/** One thing that a document says. */
interface Fact {
  /** The same in two documents that say the same, whatever their prefixes and order. */
  key: string;
  description: string;
  /** The element that this is a part of. */
  within?: Fact;
}

/** Describes each element, attribute and text that `saved` lacks. An attribute that has its default value is not missed. */
export function findLosses(original: Document, saved: Document, descriptors: Descriptor[]): string[] {
  const defaults = new Set(
    descriptors
      .flatMap(({ types }) => types)
      .flatMap(({ properties = [] }) => properties.filter((property) => 'default' in property))
      .map((property) => `${property.name.replace(/^.*:/, '')}=${String(property.default)}`),
  );
  const kept = new Map<string, number>();
  for (const { key } of factsOf(saved, defaults)) kept.set(key, (kept.get(key) ?? 0) + 1);

  const lost = new Set<Fact>();
  for (const fact of factsOf(original, defaults)) {
    const count = kept.get(fact.key) ?? 0;
    if (count === 0) lost.add(fact);
    else kept.set(fact.key, count - 1);
  }
  const losses = [...lost].filter(({ within }) => !within || !lost.has(within)).map(({ description }) => description);
  const hasComments = original.createNodeIterator(original, NodeFilter.SHOW_COMMENT).nextNode() !== null;
  return hasComments ? [...losses, 'The comments in the XML'] : losses;
}

function factsOf(document: Document, defaults: Set<string>): Fact[] {
  const facts: Fact[] = [];
  const visit = (element: Element, within?: Fact, owner = ''): void => {
    if (isDerived(element)) return;
    const { id, namespaceURI, localName, tagName } = element;
    const name = id ? `<${tagName} id="${id}">` : `<${tagName}>${owner}`;
    const key = `${id ? `#${id}` : within?.key}/${namespaceURI} ${localName}`;
    const fact = { key, description: name + whyDropped(id), within };
    facts.push(fact);

    for (const attribute of element.attributes) {
      const value = attribute.value.trim().replace(/\s+/g, ' ');
      if (!value || SYNTAX.includes(attribute.namespaceURI ?? '') || defaults.has(`${attribute.localName}=${value}`))
        continue;
      const description = `${attribute.name}="${shorten(value)}" of ${name}`;
      facts.push({ key: `${key}@${attribute.localName}=${value}`, description, within: fact });
    }
    const text = ownText(element);
    if (text) facts.push({ key: `${key}=${text}`, description: `“${shorten(text)}” in ${name}`, within: fact });
    for (const child of element.children) visit(child, fact, id ? ` in ${name}` : owner);
  };
  visit(document.documentElement);
  return facts;
}

/** The layout is on the screen for the user to judge, and a node's lists of flows only repeat what the flows say. */
const isDerived = ({ namespaceURI, localName }: Element): boolean =>
  namespaceURI === BPMN_DI || (namespaceURI === BPMN && ['incoming', 'outgoing'].includes(localName));

const whyDropped = (id: string): string =>
  id && !/^([a-z][\w.-]*:)?[a-z_][\w.-]*$/i.test(id)
    ? ', since an id must be in ASCII, begin with a letter and have no spaces'
    : '';

const ownText = (element: Element): string =>
  [...element.childNodes]
    .map((node) => (node instanceof Text ? node.data : ''))
    .join('')
    .trim()
    .replace(/\s+/g, ' ');

const shorten = (text: string): string => (text.length > 60 ? `${text.slice(0, 59)}…` : text);
