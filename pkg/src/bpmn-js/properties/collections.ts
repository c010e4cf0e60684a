// The lists that a multi-instance activity reads and writes.
import type { DiagramElement, Editor, Field, Look, Section } from './editor.js';
import { ancestor, child, children, isAny, text, type Part } from './parts.js';

/** These engines name the collection in attributes of their own, as Camunda 7 does. */
const VENDOR_NAMESPACE =
  /^http:\/\/(flowable\.org|activiti\.org|operaton\.org\/schema\/1\.0|camunda\.org\/schema\/1\.0)\/bpmn$/;

const COLLECTION = { label: 'Collection', hint: 'A variable that holds a list: one instance for each item.' };
const ITEM = { label: 'Item variable' };
const RESULTS = { label: 'Output collection', hint: 'The variable that gets a list of the results.' };
const RESULT = { label: 'Output variable', hint: 'Each instance leaves its result in this one.' };

/** The properties that a field has declared. One follows the typing, so that each pause does not leave another. */
const declared = new WeakSet<Part>();

const usedPrefixes = new WeakMap<Part, string>();

const nameOf = (part: Part | undefined): string => text(part, 'name') || text(part, 'id');

export function collectionSection(editor: Editor): Section {
  const loop = child(editor.part, 'loopCharacteristics');
  const fields = loop && isAny(loop, 'MultiInstanceLoopCharacteristics') ? collectionFields(editor, loop) : [];
  return { id: 'multiInstance', label: 'Multi-instance', fields };
}

function collectionFields(editor: Editor, loop: Part): Field[] {
  const prefix = child(loop, 'loopDataInputRef') ? undefined : vendorPrefix(editor, loop);
  if (prefix) {
    return [
      editor.attribute(loop, `${prefix}:collection`, COLLECTION),
      editor.attribute(loop, `${prefix}:elementVariable`, ITEM),
    ];
  }
  return [
    referenceField(editor, loop, 'loopDataInputRef', COLLECTION),
    itemField(editor, loop, 'inputDataItem', 'bpmn:DataInput', ITEM),
    referenceField(editor, loop, 'loopDataOutputRef', RESULTS),
    itemField(editor, loop, 'outputDataItem', 'bpmn:DataOutput', RESULT),
  ];
}

/** A loop keeps the form that it has, also while its field is empty. A new one takes that of the file's only vendor. */
function vendorPrefix(editor: Editor, loop: Part): string | undefined {
  const prefixes = Object.entries(ancestor(editor.part, 'Definitions')?.$attrs ?? {})
    .filter(([name, uri]) => name.startsWith('xmlns:') && VENDOR_NAMESPACE.test(uri))
    .map(([name]) => name.slice('xmlns:'.length));
  const used = prefixes.find((prefix) => loop.get(`${prefix}:collection`));
  if (used) usedPrefixes.set(loop, used);
  return usedPrefixes.get(loop) ?? (prefixes.length === 1 ? prefixes[0] : undefined);
}

/** The standard refers to a declared variable, and not to a name. */
function referenceField(editor: Editor, loop: Part, property: string, look: Look): Field {
  const present = child(loop, property);
  const set = (name: string): void => {
    const process = ancestor(editor.part, 'Process')!;
    const properties = children(process, 'properties');
    if (present && declared.has(present) && countUses(editor, present) === 1) {
      editor.update(process, { properties: properties.filter((other) => other !== present) });
    }
    let variable = properties.find((other) => nameOf(other) === name);
    if (name && !variable) {
      variable = editor.add(process, 'properties', 'bpmn:Property', { name });
      declared.add(variable);
    }
    editor.update(loop, { [property]: variable });
  };
  return { id: property, control: 'text', ...look, value: nameOf(present), set };
}

function countUses(editor: Editor, variable: Part): number {
  return editor.injector
    .get<{ getAll(): DiagramElement[] }>('elementRegistry')
    .getAll()
    .map(({ businessObject }) => child(businessObject, 'loopCharacteristics'))
    .flatMap((loop) => [child(loop, 'loopDataInputRef'), child(loop, 'loopDataOutputRef')])
    .filter((used) => used === variable).length;
}

function itemField(editor: Editor, loop: Part, property: string, type: string, look: Look): Field {
  const present = child(loop, property);
  const set = (name: string): void => {
    if (present && name) editor.update(present, { name });
    else editor.update(loop, { [property]: name ? editor.create(loop, type, { name }) : undefined });
  };
  return { id: property, control: 'text', ...look, value: nameOf(present), set };
}
