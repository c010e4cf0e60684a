// The settings of vendors for which the modeler has no descriptor, such as Flowable. Each is shown as the file has it.
import type { Editor, Field, Section } from './editor.js';
import { child, children, definitionsOf, extensionsOf, text, type Part } from './parts.js';

/** Declarations, XML's own attributes and the colours of shapes are no settings. */
const NO_SETTING = /^(xmlns|xml|xsi|bioc|color)(:|$)/;
/** The section on multi-instance has these. */
const COLLECTION = /:(collection|elementVariable)$/;

/** The names that a part has had. An attribute goes when its field is emptied, but the field must stay. */
const knownNames = new WeakMap<Part, Set<string>>();

export function foreignSection(editor: Editor): Section {
  const { part } = editor;
  const loop = child(part, 'loopCharacteristics');
  const parts = [part, child(part, 'processRef'), loop, ...definitionsOf(part)].filter((one) => one !== undefined);
  const fields = parts.flatMap((owner) => [
    ...namesOf(owner, Object.keys(owner.$attrs ?? {}))
      .filter((name) => owner !== loop || !COLLECTION.test(name))
      .map((name) => editor.attribute(owner, name, { label: name })),
    ...extensionsOf(owner)
      .filter((extension) => extension.$descriptor.isGeneric)
      .flatMap((extension) => elementFields(editor, extension, extension.$type)),
  ]);
  return {
    id: 'bw-foreign',
    label: 'Other settings',
    fields: fields.map((field, at) => ({ ...field, id: `foreign-${at}` })),
  };
}

function namesOf(part: Part, present: string[]): string[] {
  const names = new Set([...(knownNames.get(part) ?? []), ...present]);
  knownNames.set(part, names);
  return [...names].filter((name) => !NO_SETTING.test(name));
}

function elementFields(editor: Editor, element: Part, path: string): Field[] {
  const own = Object.keys(element).filter((name) => name === '$body' || !name.startsWith('$'));
  const fields = namesOf(element, own).map((name): Field => ({
    id: name,
    label: name === '$body' ? path : `${path} › ${name}`,
    control: name === '$body' ? 'code' : 'text',
    value: text(element, name),
    set: (value) => editor.update(element, { [name]: value || undefined }),
  }));
  const inner = children(element, '$children').flatMap((next) =>
    elementFields(editor, next, `${path} › ${next.$type.replace(/^.*:/, '')}`),
  );
  return [...fields, ...inner];
}
