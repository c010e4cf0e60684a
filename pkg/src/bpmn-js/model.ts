// What the controls need to know of the document: names, kinds and neighbours, also of elements that are not drawn.

/** The fields that are read from the objects of bpmn-moddle. */
export interface Part {
  id: string;
  name?: string;
  $type: string;
  $parent?: Part;
  $instanceOf(type: string): boolean;
  rootElements?: Part[];
  flowElements?: Part[];
  participants?: Part[];
  messageFlows?: Part[];
  eventDefinitions?: Part[];
  processRef?: Part;
  sourceRef?: Part;
  targetRef?: Part;
  attachedToRef?: Part;
  default?: Part;
  conditionExpression?: { body?: string };
}

export class Model {
  readonly #parts = new Map<string, Part>();
  readonly #outgoing = new Map<string, Part[]>();
  readonly #entered = new Set<string>();
  readonly #pools = new Map<string, Part>();

  constructor(definitions: Part) {
    const pending = [...(definitions.rootElements ?? [])];
    for (const part of pending) {
      const { flowElements = [], participants = [], messageFlows = [], sourceRef, targetRef, processRef } = part;
      for (const child of [...flowElements, ...participants, ...messageFlows]) pending.push(child);
      this.#parts.set(part.id, part);
      if (processRef) this.#pools.set(processRef.id, part);
      if (sourceRef) this.#outgoing.set(sourceRef.id, [...(this.#outgoing.get(sourceRef.id) ?? []), part]);
      if (targetRef && part.$instanceOf('bpmn:SequenceFlow')) this.#entered.add(targetRef.id);
    }
  }

  get(id: string): Part | undefined {
    return this.#parts.get(id);
  }

  /** `type` is a class of BPMN, such as `Activity`. */
  is(id: string, type: string): boolean {
    return this.get(id)?.$instanceOf(`bpmn:${type}`) ?? false;
  }

  all(type: string): Part[] {
    return [...this.#parts.values()].filter(({ id }) => this.is(id, type));
  }

  outgoing(id: string, type: 'SequenceFlow' | 'MessageFlow'): Part[] {
    return (this.#outgoing.get(id) ?? []).filter((flow) => this.is(flow.id, type));
  }

  /** Where a process without a start event begins. */
  firstNode(processId: string): Part | undefined {
    const nodes = this.get(processId)?.flowElements?.filter(({ id }) => this.is(id, 'FlowNode'));
    return nodes?.find(({ id, attachedToRef }) => !attachedToRef && !this.#entered.has(id)) ?? nodes?.[0];
  }

  /** The text of a flow's condition. That of a default flow does not count. */
  condition(flowId: string): string | undefined {
    const flow = this.get(flowId);
    return flow?.sourceRef?.default === flow ? undefined : flow?.conditionExpression?.body?.trim() || undefined;
  }

  throwsSignal(id: string): boolean {
    const definitions = this.get(id)?.eventDefinitions ?? [];
    return this.is(id, 'ThrowEvent') && definitions.some(({ $type }) => $type === 'bpmn:SignalEventDefinition');
  }

  /** The label, or else words that help to find the element. */
  name(id: string): string {
    const part = this.get(id);
    if (!part) return id;
    const label = labelOf(part) ?? labelOf(this.#pools.get(id));
    if (label) return label;
    if (part.sourceRef && part.targetRef) return `${this.name(part.sourceRef.id)} → ${this.name(part.targetRef.id)}`;
    const words = part.$type.replace(/^.*:/, '').replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    return words.replace(/ (?=based|process|hoc)/g, '-');
  }

  /** A flow's name among those that leave one element. */
  branchName(flowId: string): string {
    const flow = this.get(flowId);
    return labelOf(flow) ?? this.name(flow?.targetRef?.id ?? flowId);
  }
}

function labelOf(part: Part | undefined): string | undefined {
  return part?.name?.replace(/\s+/g, ' ').trim() || undefined;
}
