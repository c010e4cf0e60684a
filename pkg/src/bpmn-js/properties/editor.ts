// What the fields share: their shape, and changes to the document that can be undone.
import type { Injector } from '../services.js';
import { child, children, extensionsOf, text, type Part } from './parts.js';

export interface Field {
  /** No two fields of one element have the same. */
  id: string;
  label: string;
  /** A switch has the value "on", or else the empty one. A count is a whole number. */
  control: 'text' | 'code' | 'count' | 'switch';
  value: string;
  hint?: string;
  set(value: string): void;
}

export type Look = Pick<Field, 'label' | 'hint'> & Partial<Pick<Field, 'id' | 'control'>>;

/** Fields that belong together. They join the panel's group of this id, if it has one. */
export interface Section {
  id: string;
  label: string;
  fields: Field[];
}

/** Extension elements of one type, which the user adds and removes. */
export interface ListSection {
  id: string;
  label: string;
  items: { label: string; fields: Field[]; remove(): void }[];
  add(): void;
}

export interface DiagramElement {
  businessObject: Part;
  source?: DiagramElement;
}

interface Modeling {
  updateProperties(element: DiagramElement, properties: Record<string, unknown>): void;
  updateModdleProperties(element: DiagramElement, part: Part, properties: Record<string, unknown>): void;
}

interface Factory {
  create(type: string, properties: Record<string, unknown>): Part;
}

/** Edits one element of the diagram. */
export class Editor {
  readonly part: Part;
  readonly modeling: Modeling;

  constructor(
    readonly injector: Injector,
    readonly element: DiagramElement,
  ) {
    this.part = element.businessObject;
    this.modeling = injector.get('modeling');
  }

  update(part: Part, properties: Record<string, unknown>): void {
    this.modeling.updateModdleProperties(this.element, part, properties);
  }

  create(parent: Part | undefined, type: string, properties: Record<string, unknown> = {}): Part {
    return Object.assign(this.injector.get<Factory>('bpmnFactory').create(type, properties), { $parent: parent });
  }

  /** Makes a part at the end of one of its parent's lists. */
  add(parent: Part, list: string, type: string, properties: Record<string, unknown>): Part {
    const part = this.create(parent, type, properties);
    this.update(parent, { [list]: [...children(parent, list), part] });
    return part;
  }

  extensions(type: string): Part[] {
    return extensionsOf(this.part).filter((extension) => extension.$instanceOf(type));
  }

  addExtension(type: string, properties: Record<string, unknown>): void {
    const holder = child(this.part, 'extensionElements') ?? this.create(this.part, 'bpmn:ExtensionElements');
    this.update(this.part, { extensionElements: holder });
    this.add(holder, 'values', type, properties);
  }

  removeExtension(extension: Part): void {
    const values = extensionsOf(this.part).filter((other) => other !== extension);
    if (values.length > 0) this.update(child(this.part, 'extensionElements')!, { values });
    else this.update(this.part, { extensionElements: undefined });
  }

  attribute(part: Part, property: string, look: Look): Field {
    const convert = (value: string): unknown => (look.control === 'count' ? Number(value) : value);
    const set = (value: string): void => this.update(part, { [property]: value ? convert(value) : undefined });
    return { id: property, control: 'text', ...look, value: text(part, property), set };
  }

  flag(part: Part, property: string, look: Look): Field {
    const set = (value: string): void => this.update(part, { [property]: value !== '' });
    return { id: property, ...look, control: 'switch', value: part.get(property) ? 'on' : '', set };
  }

  /** An expression that is already there keeps its id and its language. */
  expression(part: Part, property: string, look: Look): Field {
    const present = child(part, property);
    const language = text(present, 'language');
    const set = (body: string): void => {
      if (present && body) this.update(present, { body });
      else this.update(part, { [property]: body ? this.create(part, 'bpmn:FormalExpression', { body }) : undefined });
    };
    const hint = language ? `Its language is ${language}.` : look.hint;
    return { id: property, control: 'code', ...look, value: text(present, 'body'), hint, set };
  }
}
