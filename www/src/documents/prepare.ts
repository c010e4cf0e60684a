// Makes of a BPMN document one that the modeler is known to show, or throws an error that says why there is none.
import Viewer from 'bpmn-js/lib/Viewer';
import type ElementRegistry from 'diagram-js/lib/core/ElementRegistry';
import { descriptorsFor } from '../modeler';
import { children, is, type Part, text } from '../parts';
import { loadVendor } from '../vendors';
import type { Vendor } from '../vendors/vendor';
import { findLosses, type Descriptor } from './losses';
import { mend } from './mend';
import { allNamed, BPMN, BPMN_DI, parse, serialize } from './xml';

export interface Prepared {
  xml: string;
  vendor: Vendor;
  /** What the user should know about what is shown. */
  remarks: string[];
  /** What the file has, and a saved copy would lack. */
  losses: string[];
}

interface Trial {
  saved: string;
  descriptors: Descriptor[];
  /** The position of the first diagram that shows a node, or else of the first that can be drawn. */
  first?: number;
  shown: number;
  /** The nodes that no diagram shows. */
  hidden: Part[];
  /** The processes that have nodes, of which none is shown. */
  undrawn: Part[];
}

export async function prepare(original: string): Promise<Prepared> {
  const document = parse(original);
  const vendor = await loadVendor(document);
  let xml = mend(document) ? serialize(document) : original.trimStart();
  let trial = await tryOut(xml, vendor);
  const losses = findLosses(document, parse(trial.saved), trial.descriptors);
  const remarks: string[] = [];

  const { undrawn, shown } = trial;
  if (undrawn.length > 0) {
    const { layOut } = await import('./layout');
    const ids = undrawn.map((process) => text(process, 'id'));
    const layout = await layOut(xml, trial.saved, ids, shown > 0);
    xml = layout.xml;
    trial = await tryOut(xml, vendor);
    const drawn = undrawn.filter((process) => layout.processes.includes(text(process, 'id')));
    if (drawn.length > 0)
      remarks.push(`These processes had no layout, and were laid out automatically: ${listOf(drawn)}.`);
    const hasPools = ['participant', 'lane'].some((name) => allNamed(document, BPMN, name).length > 0);
    if (shown === 0 && hasPools) remarks.push('Pools, lanes and message flows are kept, but not drawn.');
    if (layout.hasDroppedShapes) losses.push('A layout that could not be shown');
  }
  if (trial.shown === 0 && trial.hidden.length > 0)
    throw new Error('It has no layout (BPMN DI), and none could be made.');
  if (trial.first === undefined) {
    const cause = losses[0] ? ` The modeler skipped ${losses[0]}.` : '';
    throw new Error(`It has no diagram, and no process with something to draw.${cause}`);
  }
  if (trial.shown === 0) remarks.push('It has no events, activities or gateways.');
  if (trial.hidden.length > 0) remarks.push(`These nodes have no shape that can be shown: ${listOf(trial.hidden)}.`);
  return { xml: trial.first > 0 ? withFirst(xml, trial.first) : xml, vendor, remarks, losses };
}

function listOf(parts: Part[]): string {
  const names = parts.slice(0, 3).map((part) => `“${text(part, 'name') || text(part, 'id')}”`);
  return names.join(', ') + (parts.length > 3 ? ` and ${parts.length - 3} more` : '');
}

/** Modelers open a file at its first diagram, even if that one is empty. */
function withFirst(xml: string, position: number): string {
  const document = parse(xml);
  const diagrams = allNamed(document, BPMN_DI, 'BPMNDiagram');
  diagrams[0]!.before(diagrams[position]!);
  return serialize(document);
}

/** An import clears the modeler before it can fail, so a viewer that is never shown tries first. */
async function tryOut(xml: string, vendor: Vendor): Promise<Trial> {
  const viewer = new Viewer({ moddleExtensions: descriptorsFor(vendor) });
  try {
    const moddle = viewer.get<Moddle>('moddle');
    const { rootElement: definitions } = await moddle.fromXML(xml);
    const { xml: saved } = await moddle.toXML(definitions);
    const nodes = children(definitions, 'rootElements').flatMap(nodesIn);
    const shown = new Set<Part>();
    let first: number | undefined;
    for (const [at, diagram] of children(definitions, 'diagrams').entries()) {
      // One diagram that cannot be drawn is no reason to refuse the others.
      const isDrawn = await viewer.importDefinitions(definitions, diagram).then(Boolean, () => false);
      if (!isDrawn) continue;
      const registry = viewer.get<ElementRegistry>('elementRegistry');
      // What lies in a sub-process is reached only through that one's shape.
      const isReached = (node: Part): boolean =>
        is(node, 'Process') || (registry.get(text(node, 'id')) !== undefined && isReached(node.$parent!));
      const drawn = nodes.filter(isReached);
      if (shown.size === 0 && (drawn.length > 0 || first === undefined)) first = at;
      for (const node of drawn) shown.add(node);
    }
    const hidden = nodes.filter((node) => !shown.has(node));
    const undrawn = children(definitions, 'rootElements').filter((root) => {
      const own = nodesIn(root);
      return is(root, 'Process') && own.length > 0 && !own.some((node) => shown.has(node));
    });
    return { saved, descriptors: moddle.getPackages(), first, shown: shown.size, hidden, undrawn };
  } finally {
    viewer.destroy();
  }
}

interface Moddle {
  fromXML(xml: string): Promise<{ rootElement: Part }>;
  toXML(definitions: Part): Promise<{ xml: string }>;
  getPackages(): Descriptor[];
}

function nodesIn(container: Part): Part[] {
  const nodes = children(container, 'flowElements').filter((element) => is(element, 'FlowNode'));
  return nodes.flatMap((node) => [node, ...nodesIn(node)]);
}
