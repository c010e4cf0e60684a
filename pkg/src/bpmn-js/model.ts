// What the controls need to know of the document: names, kinds and neighbours, also of elements that are not drawn.
import { distinctNames } from './distinct.js';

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
  readonly #incoming = new Map<string, Part[]>();
  readonly #pools = new Map<string, Part>();
  readonly #names: Map<string, string>;

  constructor(definitions: Part) {
    const pending = [...(definitions.rootElements ?? [])];
    for (const part of pending) {
      const { flowElements = [], participants = [], messageFlows = [], sourceRef, targetRef, processRef } = part;
      for (const child of [...flowElements, ...participants, ...messageFlows]) pending.push(child);
      this.#parts.set(part.id, part);
      if (processRef) this.#pools.set(processRef.id, part);
      if (sourceRef) this.#outgoing.set(sourceRef.id, [...(this.#outgoing.get(sourceRef.id) ?? []), part]);
      if (targetRef && part.$instanceOf('bpmn:SequenceFlow'))
        this.#incoming.set(targetRef.id, [...(this.#incoming.get(targetRef.id) ?? []), part]);
    }
    const namesOf = (type: string): Map<string, string> =>
      distinctNames(
        this.all(type).map(({ id }) => id),
        (id) => this.#plainName(id),
        (id) => this.#whereabouts(id),
      );
    this.#names = new Map([...namesOf('FlowNode'), ...namesOf('Process')]);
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
    return nodes?.find(({ id, attachedToRef }) => !attachedToRef && !this.#incoming.has(id)) ?? nodes?.[0];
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

  /** The label, or else words that help to find the element. No two nodes have the same. */
  name(id: string): string {
    return this.#names.get(id) ?? this.#plainName(id);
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
  #whereabouts(id: string): string | undefined {
    const host = labelOf(this.get(id)?.attachedToRef);
    if (host) return `on “${host}”`;
    const [flow, ...others] = this.#incoming.get(id) ?? [];
    const before = others.length === 0 ? labelOf(flow?.sourceRef) : undefined;
    return before && `after “${before}”`;
  }
}

function labelOf(part: Part | undefined): string | undefined {
  return part?.name?.replace(/\s+/g, ' ').trim() || undefined;
}
