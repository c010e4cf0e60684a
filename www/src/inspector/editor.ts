// What the fields share: their shape, and undoable changes to the document.
import type { Element } from 'bpmn-js/lib/model/Types';
import type { Modeler } from '../modeler';
import { child, children, type Part, text } from './model';

export interface Field {
  label: string;
  /** A switch has the value "on", or else the empty one. */
  control: 'text' | 'code' | 'lines' | 'count' | 'switch' | [value: string, label: string][];
  value: string;
  hint?: string;
  set(value: string): void;
}

export type Look = Pick<Field, 'label' | 'control' | 'hint'>;

export class Editor {
  readonly part: Part;

  constructor(
    readonly modeler: Modeler,
    readonly element: Element,
  ) {
    this.part = element.businessObject as Part;
  }

  update(part: Part, properties: Record<string, unknown>): void {
    this.modeler.get('modeling').updateModdleProperties(this.element, part, properties);
  }

  create(parent: Part, type: string, properties: Record<string, unknown> = {}): Part {
    return Object.assign(this.modeler.get('bpmnFactory').create(`bpmn:${type}`, properties) as Part, {
      $parent: parent,
    });
  }

  /** Makes a part at the end of one of its parent's lists. */
  add(parent: Part, list: string, type: string, properties: Record<string, unknown>): Part {
    const part = this.create(parent, type, properties);
    this.update(parent, { [list]: [...children(parent, list), part] });
    return part;
  }

  attribute(part: Part, property: string, look: Look): Field {
    const convert = (value: string): unknown => (look.control === 'count' ? Number(value) : value);
    const set = (value: string): void => this.update(part, { [property]: value ? convert(value) : undefined });
    return { ...look, value: text(part, property), set };
  }

  flag(part: Part, property: string, label: string): Field {
    const set = (value: string): void => this.update(part, { [property]: value !== '' });
    return { label, control: 'switch', value: part.get(property) ? 'on' : '', set };
  }

  /** An expression that is already there keeps its id and its language. */
  expression(part: Part, property: string, label: string, hint: string): Field {
    const present = child(part, property);
    const language = text(present, 'language');
    const set = (body: string): void => {
      if (present && body) this.update(present, { body });
      else this.update(part, { [property]: body ? this.create(part, 'FormalExpression', { body }) : undefined });
    };
    return {
      label,
      control: 'code',
      value: text(present, 'body'),
      hint: language ? `Its language is ${language}.` : hint,
      set,
    };
  }
}
