// Gives processes that have no usable layout a diagram each.
import { layoutProcess } from 'bpmn-auto-layout';
import { allNamed, BPMN, BPMN_DI, elementsIn, parse, serialize } from './xml';

interface Layout {
  xml: string;
  /** The ids of those that the layouter could draw. */
  processes: string[];
  hasDroppedShapes: boolean;
}

/**
 * `readable` is the document as the modeler would save it, which has only what the layouter can read too. Without
 * `keepsOthers`, the new diagrams replace all that the document has.
 */
export async function layOut(xml: string, readable: string, ids: string[], keepsOthers: boolean): Promise<Layout> {
  const document = parse(xml);
  const processes = allNamed(parse(readable), BPMN, 'process').filter(({ id }) => ids.includes(id));
  const within = new Set(processes.flatMap(elementsIn).map(({ id }) => id));
  const replaced = allNamed(document, BPMN_DI, 'BPMNDiagram').filter(
    (diagram) =>
      !keepsOthers || within.has(allNamed(diagram, BPMN_DI, 'BPMNPlane')[0]?.getAttribute('bpmnElement') ?? '?'),
  );
  for (const diagram of replaced) diagram.remove();

  // The standard puts diagrams before relationships.
  const [relationship = null] = allNamed(document, BPMN, 'relationship');
  const taken = new Set(elementsIn(document.documentElement).map(({ id }) => id));
  const drawn: string[] = [];
  for (const process of processes) {
    // The caller names the nodes that are still not shown.
    const laidOut = await layoutProcess(alone(process)).catch(() => undefined);
    if (!laidOut) continue;
    for (const diagram of allNamed(parse(laidOut), BPMN_DI, 'BPMNDiagram')) {
      for (const part of elementsIn(diagram)) while (part.id && taken.has(part.id)) part.id += '_';
      document.documentElement.insertBefore(diagram, relationship);
    }
    drawn.push(process.id);
  }
  const hasDroppedShapes = replaced.some((diagram) => allNamed(diagram, BPMN_DI, 'BPMNShape').length > 0);
  return { xml: serialize(document), processes: drawn, hasDroppedShapes };
}

/** The layouter takes only a document's first process, and follows `incoming` and `outgoing`, which are optional. */
function alone(process: Element): string {
  const document = new DOMParser().parseFromString(`<definitions xmlns="${BPMN}"/>`, 'application/xml');
  document.documentElement.append(process.cloneNode(true));
  const nodes = new Map(allNamed(document, BPMN, '*').map((node) => [node.id, node]));
  for (const [list, end] of [
    ['incoming', 'targetRef'],
    ['outgoing', 'sourceRef'],
  ] as const) {
    for (const listed of allNamed(document, BPMN, list)) listed.remove();
    for (const flow of allNamed(document, BPMN, 'sequenceFlow')) {
      if (!flow.hasAttribute('sourceRef') || !flow.hasAttribute('targetRef')) continue;
      const reference = Object.assign(document.createElementNS(BPMN, list), { textContent: flow.id });
      nodes.get(flow.getAttribute(end)!)?.append(reference);
    }
  }
  return serialize(document);
}
