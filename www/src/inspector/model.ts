/** An element of the BPMN document, as bpmn-moddle holds it. */
export interface Part {
  readonly $type: string;
  readonly $descriptor: { ns: { uri?: string; localName: string } };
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

/** Camunda 8 keeps some settings in an extension element, where other files use a standard one. */
export const zeebe = (part: Part | undefined, name: string): Part | undefined =>
  children(child(part, 'extensionElements'), 'values').find(
    ({ $descriptor: { ns } }) => ns.uri === 'http://camunda.org/schema/zeebe/1.0' && ns.localName === name,
  );

/** `bpmn:ScriptTask` is a "Script task". */
export const kindOf = (part: Part): string =>
  part.$descriptor.ns.localName.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
