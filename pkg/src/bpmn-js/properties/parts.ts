/** An element of the BPMN document, as bpmn-moddle holds it. */
export interface Part {
  readonly $type: string;
  readonly $descriptor: { isGeneric?: boolean };
  /** The attributes that no descriptor names. */
  readonly $attrs?: Record<string, string>;
  $parent?: Part;
  $instanceOf(type: string): boolean;
  get(property: string): unknown;
}

export const child = (part: Part | undefined, property: string): Part | undefined =>
  part?.get(property) as Part | undefined;

export const children = (part: Part | undefined, property: string): Part[] =>
  (part?.get(property) as Part[] | undefined) ?? [];

export const text = (part: Part | undefined, property: string): string =>
  String((part?.get(property) as string | number | undefined) ?? '');

export const isAny = (part: Part | undefined, ...types: string[]): boolean =>
  types.some((type) => part?.$instanceOf(`bpmn:${type}`));

export const ancestor = (part: Part | undefined, type: string): Part | undefined =>
  !part || isAny(part, type) ? part : ancestor(part.$parent, type);

export const extensionsOf = (part: Part): Part[] => children(child(part, 'extensionElements'), 'values');

/** The event's definitions, whether it holds them or refers to them. */
export const definitionsOf = (part: Part): Part[] => [
  ...children(part, 'eventDefinitions'),
  ...children(part, 'eventDefinitionRef'),
];
