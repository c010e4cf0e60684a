// The documents beside the diagram: the processes and decisions that it calls.
import type { ModdleElement } from './model.js';
import type { Services } from './services.js';

export interface Source {
  xml: string;
  /** Only a BPMN document has these. */
  definitions?: ModdleElement;
}

interface Moddle {
  fromXML(xml: string): Promise<{ rootElement: ModdleElement; warnings: unknown[] }>;
  toXML(definitions: ModdleElement): Promise<{ xml: string }>;
}

type Activations = ModdleElement & { extensionElements?: { values?: { requiredFlows?: string }[] } };

/**
 * Events and findings name an element by its id alone, and modelers begin every file with the same ids. So an element
 * whose id the diagram or an earlier document has gets a new one.
 */
export async function readSources({ bpmnjs }: Services, texts: readonly string[]): Promise<Source[]> {
  if (texts.length === 0) return [];
  const moddle = bpmnjs.get<Moddle>('moddle');
  const taken = new Set(flowElementsOf(bpmnjs.getDefinitions() as ModdleElement).map(({ id }) => id));
  const sources: Source[] = [];
  for (const xml of texts) {
    // What is not BPMN is DMN, or else the engine says what is wrong with it.
    const parsed = await moddle.fromXML(xml).catch(() => undefined);
    if (!parsed) {
      sources.push({ xml });
      continue;
    }
    const definitions = parsed.rootElement;
    const elements = flowElementsOf(definitions);
    // After a warning, writing the document again would leave a part of it out.
    const mustRename = parsed.warnings.length === 0 && elements.some(({ id }) => taken.has(id));
    if (mustRename) rename(elements, taken);
    for (const { id } of elements) taken.add(id);
    sources.push({ xml: mustRename ? (await moddle.toXML(definitions)).xml : xml, definitions });
  }
  return sources;
}

function flowElementsOf(definitions: ModdleElement): ModdleElement[] {
  const within = ({ flowElements = [] }: ModdleElement): ModdleElement[] =>
    flowElements.flatMap((element) => [element, ...within(element)]);
  return (definitions.rootElements ?? []).flatMap(within);
}

function rename(elements: Activations[], taken: ReadonlySet<string>): void {
  const own = new Set(elements.map(({ id }) => id));
  const newIds = new Map<string, string>();
  for (const element of elements.filter(({ id }) => taken.has(id))) {
    let number = 2;
    while (taken.has(`${element.id}_${number}`) || own.has(`${element.id}_${number}`)) number++;
    newIds.set(element.id, `${element.id}_${number}`);
    element.id = `${element.id}_${number}`;
  }
  // To bpmn-moddle these are plain text, so they do not follow as other references do.
  for (const activation of elements.flatMap((element) => element.extensionElements?.values ?? [])) {
    activation.requiredFlows &&= activation.requiredFlows.replace(/\S+/g, (id) => newIds.get(id) ?? id);
  }
}
