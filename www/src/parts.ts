/** An element of the BPMN document, as bpmn-moddle holds it. */
export interface Part {
  readonly $type: string;
  readonly $descriptor: {
    isGeneric?: boolean;
    ns: { localName: string };
    properties?: { name: string; default?: unknown }[];
  };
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
  (part?.get(property) as string | undefined) ?? '';

export const is = (part: Part | undefined, type: string): boolean => part?.$instanceOf(`bpmn:${type}`) ?? false;

/** `bpmn:ScriptTask` is a "Script task". */
export const kindOf = (part: Part): string =>
  part.$descriptor.ns.localName.replace(/(?<=.)[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
