// Lists what a BPMN file says, to compare it with a saved copy. It shares no code with the playground's own comparison.
import { DOMParser, type Element } from '@xmldom/xmldom';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
const LAYOUT = 'http://www.omg.org/spec/BPMN/20100524/DI';
const SYNTAX = ['http://www.w3.org/2000/xmlns/', 'http://www.w3.org/2001/XMLSchema-instance'];

/** A writer may leave these out, since the schemas of BPMN and of Camunda give them as defaults. */
const DEFAULTS = new Set([
  ...['completionQuantity=1', 'startQuantity=1', 'isForCompensation=false', 'triggeredByEvent=false'],
  ...['cancelActivity=true', 'isInterrupting=true', 'parallelMultiple=false', 'isSequential=false'],
  ...['gatewayDirection=Unspecified', 'textFormat=text/plain', 'exclusive=true', 'async=false'],
  ...['expressionLanguage=http://www.w3.org/1999/XPath', 'typeLanguage=http://www.w3.org/2001/XMLSchema'],
]);

/** One line for each element, attribute and text, under the id of the nearest flow element or root that holds it. */
export function settingsOf(xml: string): string[] {
  const lines: string[] = [];
  const visit = (element: Element, parentPath: string): void => {
    const { namespaceURI, localName } = element;
    if (namespaceURI === LAYOUT || (namespaceURI === BPMN && ['incoming', 'outgoing'].includes(localName!))) return;
    const id = element.getAttribute('id');
    const isMain =
      id &&
      namespaceURI === BPMN &&
      /^(definitions|process|.*[sS]ubProcess|transaction)$/.test(element.parentNode?.localName ?? '');
    const path = isMain ? `#${id} ${localName}` : `${parentPath}/{${namespaceURI}}${localName}`;
    // An empty list of extensions says nothing.
    if (localName !== 'extensionElements') lines.push(path);
    for (const { namespaceURI: namespace, localName: name, value } of element.attributes) {
      const isSaid = value !== '' && !SYNTAX.includes(namespace ?? '') && !DEFAULTS.has(`${name}=${value}`);
      if (isSaid) lines.push(`${path} ${namespace ? `{${namespace}}` : ''}${name}=${value}`);
    }
    const inner = [...element.childNodes].filter((node) => node.nodeType === node.ELEMENT_NODE) as Element[];
    const text = element.textContent?.trim();
    if (inner.length === 0 && text) lines.push(`${path}: ${text}`);
    for (const child of inner) visit(child, path);
  };
  visit(new DOMParser().parseFromString(xml.replace(/^\ufeff/, ''), 'text/xml').documentElement!, '');
  return lines;
}

/** The lines of `lines` that `others` lacks, or has less often. */
export function lacking(lines: string[], others: string[]): string[] {
  const left = [...others];
  return lines.filter((line) => {
    const at = left.indexOf(line);
    if (at >= 0) left.splice(at, 1);
    return at < 0;
  });
}
