// Documents as the browser's parser holds them. Unlike bpmn-moddle, it keeps all that a file says.
export const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
export const BPMN_DI = 'http://www.omg.org/spec/BPMN/20100524/DI';

const DMN = /^https?:\/\/www\.omg\.org\/spec\/DMN\//;

/** Throws an error that says what is wrong with the text, if it is neither BPMN nor DMN. */
export function parse(xml: string): Document {
  if (xml.trim() === '') throw new Error('It is empty.');
  const document = new DOMParser().parseFromString(xml.trimStart(), 'application/xml');
  const syntax = document.querySelector('parsererror');
  if (syntax) {
    throw new Error(`It is not well-formed XML: ${(syntax.querySelector('div') ?? syntax).textContent.trim()}`);
  }
  const { localName, namespaceURI, tagName } = document.documentElement;
  if (localName !== 'definitions')
    throw new Error(`It is not BPMN 2.0: its root is <${tagName}>, and not <definitions>.`);
  if (namespaceURI !== BPMN && !isDmn(document)) {
    throw new Error(`It is not BPMN 2.0: its namespace is ${namespaceURI ?? 'missing'}, and should be ${BPMN}.`);
  }
  return document;
}

export const serialize = (document: Document): string => new XMLSerializer().serializeToString(document);

export const isDmn = (document: Document): boolean => DMN.test(document.documentElement.namespaceURI ?? '');

/** The element and all within it. */
export const elementsIn = (root: Element): Element[] => [root, ...root.querySelectorAll('*')];

export const allNamed = (parent: Document | Element, namespace: string, name: string): Element[] => [
  ...parent.getElementsByTagNameNS(namespace, name),
];

/** The ids of the document's processes. */
export const processesIn = (document: Document): string[] => allNamed(document, BPMN, 'process').map(({ id }) => id);

/** The ids of the processes that the document calls, and does not have itself. */
export function callsOutOf(document: Document): string[] {
  const own = processesIn(document);
  return allNamed(document, BPMN, 'callActivity')
    .map((call) => call.querySelector('calledElement')?.getAttribute('processId') ?? call.getAttribute('calledElement'))
    .map((called) => called?.trim().replace(/^.*:/, '') ?? '')
    .filter((called) => called !== '' && !own.includes(called));
}
