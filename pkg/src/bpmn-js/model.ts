// What the controls need to know of the document: names, kinds and neighbours, also of elements that are not drawn.
import { distinctNames } from './distinct.js';
import { append } from './lists.js';

/** The fields that are read from the objects of bpmn-moddle. */
export interface ModdleElement {
  id: string;
  name?: string;
  $type: string;
  $parent?: ModdleElement;
  $instanceOf(type: string): boolean;
  rootElements?: ModdleElement[];
  flowElements?: ModdleElement[];
  participants?: ModdleElement[];
  messageFlows?: ModdleElement[];
  eventDefinitions?: ModdleElement[];
  processRef?: ModdleElement;
  sourceRef?: ModdleElement;
  targetRef?: ModdleElement;
  attachedToRef?: ModdleElement;
  messageRef?: ModdleElement;
  default?: ModdleElement;
  startQuantity?: number;
  conditionExpression?: { body?: string };
}

export class Model {
  readonly #parts = new Map<string, ModdleElement>();
  readonly #outgoing = new Map<string, ModdleElement[]>();
  readonly #incoming = new Map<string, ModdleElement[]>();
  readonly #pools = new Map<string, ModdleElement>();
  readonly #names: Map<string, string>;
  /** The names that messages and signals are given in the document. */
  readonly #declaredNames = new Set<string | undefined>();

  constructor(...documents: ModdleElement[]) {
    const pending = documents.flatMap((definitions) => definitions.rootElements ?? []);
    for (const part of pending) {
      const { flowElements = [], participants = [], messageFlows = [], sourceRef, targetRef, processRef } = part;
      for (const child of [...flowElements, ...participants, ...messageFlows]) pending.push(child);
      this.#parts.set(part.id, part);
      if (part.$instanceOf('bpmn:Message') || part.$instanceOf('bpmn:Signal')) this.#declaredNames.add(part.name);
      if (processRef) this.#pools.set(processRef.id, part);
      if (sourceRef) append(this.#outgoing, sourceRef.id, part);
      if (targetRef && part.$instanceOf('bpmn:SequenceFlow')) append(this.#incoming, targetRef.id, part);
    }
    const namesOf = (type: string): Map<string, string> =>
      distinctNames(
        this.all(type).map(({ id }) => id),
        (id) => this.#plainName(id),
        (id) => this.#location(id),
      );
    this.#names = new Map([...namesOf('FlowNode'), ...namesOf('Process')]);
  }

  get(id: string): ModdleElement | undefined {
    return this.#parts.get(id);
  }

  /** `type` is a class of BPMN, such as `Activity`. */
  is(id: string, type: string): boolean {
    return this.get(id)?.$instanceOf(`bpmn:${type}`) ?? false;
  }

  /** `kind` is the beginning of the name of an event definition, such as `Timer`. */
  hasTrigger(id: string, kind: string): boolean {
    return this.get(id)?.eventDefinitions?.some(({ $type }) => $type === `bpmn:${kind}EventDefinition`) ?? false;
  }

  all(type: string): ModdleElement[] {
    return [...this.#parts.values()].filter(({ id }) => this.is(id, type));
  }

  outgoing(id: string, type: 'SequenceFlow' | 'MessageFlow'): ModdleElement[] {
    return (this.#outgoing.get(id) ?? []).filter((flow) => this.is(flow.id, type));
  }

  /** Where a process without a start event begins. */
  firstNode(processId: string): ModdleElement | undefined {
    const nodes = this.get(processId)?.flowElements?.filter(({ id }) => this.is(id, 'FlowNode'));
    return nodes?.find(({ id, attachedToRef }) => !attachedToRef && !this.#incoming.has(id)) ?? nodes?.[0];
  }

  /** The event-based gateway whose token waits for this element. */
  eventGatewayBefore(id: string): ModdleElement | undefined {
    const source = this.#incoming.get(id)?.[0]?.sourceRef;
    return source?.$instanceOf('bpmn:EventBasedGateway') ? source : undefined;
  }

  /** The text of a flow's condition. That of a default flow does not count. */
  condition(flowId: string): string | undefined {
    const flow = this.get(flowId);
    return flow?.sourceRef?.default === flow ? undefined : flow?.conditionExpression?.body?.trim() || undefined;
  }

  /** The label, or else words that help to find the element. No two nodes have the same. */
  name(id: string): string {
    return this.#names.get(id) ?? this.#plainName(id);
  }

  /**
   * The name of a message or signal, for people. The engine names one that has none by an id, and then this gives the
   * label of its message flow, or nothing.
   */
  spokenName(name: string): string | undefined {
    if (!this.#parts.has(name) || this.#declaredNames.has(name)) return name;
    const flow = this.all('MessageFlow').find(({ messageRef, sourceRef, targetRef }) =>
      [messageRef, sourceRef, targetRef].some((part) => part?.id === name),
    );
    return labelOf(flow);
  }

  /** A flow's name among those that leave one element. */
  branchName(flowId: string): string {
    const target = (id: string): string => this.name(this.get(id)?.targetRef?.id ?? id);
    const siblings = this.outgoing(this.get(flowId)?.sourceRef?.id ?? '', 'SequenceFlow');
    const names = distinctNames(
      siblings.map(({ id }) => id),
      (id) => labelOf(this.get(id)) ?? target(id),
      (id) => labelOf(this.get(id)) && `→ ${target(id)}`,
    );
    return names.get(flowId) ?? this.name(flowId);
  }

  #plainName(id: string): string {
    const part = this.get(id);
    if (!part) return id;
    const label = labelOf(part) ?? labelOf(this.#pools.get(id));
    if (label) return label;
    if (part.sourceRef && part.targetRef) return `${this.name(part.sourceRef.id)} → ${this.name(part.targetRef.id)}`;
    const words = part.$type.replace(/^.*:/, '').replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return words.replace(/ (?=based|process|hoc)/g, '-');
  }

  /** Where a node is, by the label of its activity or of the one node before it. */
  #location(id: string): string | undefined {
    const host = labelOf(this.get(id)?.attachedToRef);
    if (host) return `on “${host}”`;
    const [flow, ...others] = this.#incoming.get(id) ?? [];
    const before = others.length === 0 ? labelOf(flow?.sourceRef) : undefined;
    return before && `after “${before}”`;
  }
}

function labelOf(part: ModdleElement | undefined): string | undefined {
  return part?.name?.replace(/\s+/g, ' ').trim() || undefined;
}
