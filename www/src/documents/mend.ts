// Rewrites what other tools write and bpmn-js cannot follow, so that a file's own layout and settings are kept.
import { allNamed, BPMN, BPMN_DI, elementsIn, processesIn } from './xml';

const BIMP = 'http://www.qbp-simulator.com/Schema201212';
const REFERENCE = /(Refs?|^bpmnElement|^sourceElement|^targetElement|^default|^incoming|^outgoing)$/;

/** False if the document needs no change. */
export const mend = (document: Document): boolean =>
  [shortenReferences(document), aimPlanes(document), moveBimp(document)].includes(true);

/** The standard lets a reference have a prefix, as in `tns:start`. bpmn-moddle finds only plain ids. */
function shortenReferences(document: Document): boolean {
  const elements = elementsIn(document.documentElement);
  const ids = new Set(elements.map(({ id }) => id));
  const target = document.documentElement.getAttribute('targetNamespace');
  let hasChanged = false;
  for (const element of elements.filter(({ namespaceURI }) => namespaceURI === BPMN || namespaceURI === BPMN_DI)) {
    for (const node of [element, ...element.attributes].filter(({ localName }) => REFERENCE.test(localName))) {
      const [, prefix, id] = /^([^:]+):(.+)$/.exec(node.textContent.trim()) ?? [];
      if (!prefix || !id || !ids.has(id) || element.lookupNamespaceURI(prefix) !== target) continue;
      node.textContent = id;
      hasChanged = true;
    }
  }
  return hasChanged;
}

/** Some tools draw pools on the plane of a process, or of nothing. bpmn-js needs that of their collaboration. */
function aimPlanes(document: Document): boolean {
  const collaborations = new Map(
    allNamed(document, BPMN, 'participant').map((pool) => [pool.id, pool.parentElement!.id]),
  );
  const processes = processesIn(document);
  const ids = new Set(
    elementsIn(document.documentElement)
      .map(({ id }) => id)
      .filter(Boolean),
  );
  let hasChanged = false;
  for (const plane of allNamed(document, BPMN_DI, 'BPMNPlane')) {
    if (ids.has(subjectOf(plane)) && !processes.includes(subjectOf(plane))) continue;
    const collaboration = [...plane.children].map((shape) => collaborations.get(subjectOf(shape))).find(Boolean);
    if (!collaboration) continue;
    plane.setAttribute('bpmnElement', collaboration);
    hasChanged = true;
  }
  return hasChanged;
}

const subjectOf = (drawing: Element): string => drawing.getAttribute('bpmnElement') ?? '';

/** BIMP writes its parameters into the root, where bpmn-moddle drops them. It keeps the extensions of a process. */
function moveBimp(document: Document): boolean {
  const [parameters] = allNamed(document, BIMP, 'processSimulationInfo');
  const [process] = allNamed(document, BPMN, 'process');
  if (parameters?.parentElement !== document.documentElement || !process) return false;
  const next = [...process.children].find(({ localName }) => localName !== 'documentation') ?? null;
  const tag = process.tagName.replace(/process$/, 'extensionElements');
  const extensions =
    next?.localName === 'extensionElements' ? next : process.insertBefore(document.createElementNS(BPMN, tag), next);
  extensions.append(parameters);
  return true;
}
