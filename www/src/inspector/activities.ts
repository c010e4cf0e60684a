// The fields of scripts and of repeated activities.
import type { Editor, Field } from './editor';
import { ancestor, child, children, isAny, type Part, text, zeebe } from './model';

export function scriptFields(editor: Editor): Field[] {
  const { part } = editor;
  if (!isAny(part, 'ScriptTask')) return [];
  const look = { label: 'Script', control: 'lines' } as const;
  const feel = zeebe(part, 'script');
  if (feel)
    return [
      editor.attribute(feel, 'expression', { ...look, hint: `FEEL, whose result is ${text(feel, 'resultVariable')}.` }),
    ];
  const format = text(part, 'scriptFormat');
  const hint = /^(javascript)?$/i.test(format)
    ? 'JavaScript. Assigning sets a variable: total = price * 2'
    : `Its format is ${format}.`;
  // Other engines refuse a script that names no format.
  const set = (script: string): void =>
    editor.update(part, { script: script || undefined, scriptFormat: format || 'javascript' });
  return [{ ...look, hint, value: text(part, 'script'), set }];
}

const LIST = {
  label: 'Collection',
  control: 'code',
  hint: 'A variable that holds a list: one instance for each item.',
} as const;
const ITEM = { label: 'Item variable', control: 'code' } as const;

function collectionFields(editor: Editor, loop: Part): Field[] {
  const extension = zeebe(loop, 'loopCharacteristics');
  if (extension)
    return [editor.attribute(extension, 'inputCollection', LIST), editor.attribute(extension, 'inputElement', ITEM)];
  // Camunda 7, Flowable and Activiti each have this attribute under their own prefix.
  const vendor = Object.keys(loop.$attrs ?? {}).find((name) => name.endsWith(':collection'));
  if (vendor)
    return [
      editor.attribute(loop, vendor, LIST),
      editor.attribute(loop, vendor.replace(/collection$/, 'elementVariable'), ITEM),
    ];

  const nameOf = (part?: Part): string => text(part, 'name') || text(part, 'id');
  // The standard refers to a declared variable, not to a name.
  const declare = (name: string): Part => {
    const process = ancestor(loop, 'Process')!;
    return (
      children(process, 'properties').find((each) => nameOf(each) === name) ??
      editor.add(process, 'properties', 'Property', { name })
    );
  };
  return [
    {
      ...LIST,
      value: nameOf(child(loop, 'loopDataInputRef')),
      set: (name) => editor.update(loop, { loopDataInputRef: name ? declare(name) : undefined }),
    },
    {
      ...ITEM,
      value: nameOf(child(loop, 'inputDataItem')),
      set: (name) =>
        editor.update(loop, { inputDataItem: name ? editor.create(loop, 'DataInput', { name }) : undefined }),
    },
  ];
}

export function loopFields(editor: Editor): Field[] {
  const { part } = editor;
  if (!isAny(part, 'Activity') || part.get('triggeredByEvent')) return [];
  const loop = child(part, 'loopCharacteristics');
  const multiple = loop && isAny(loop, 'MultiInstanceLoopCharacteristics');
  const kind: Field = {
    label: 'Repeat',
    control: [
      ['', 'No'],
      ['loop', 'Loop'],
      ['parallel', 'Multi-instance, parallel'],
      ['sequential', 'Multi-instance, sequential'],
    ],
    value: multiple ? (loop.get('isSequential') ? 'sequential' : 'parallel') : loop ? 'loop' : '',
    set(value) {
      const isSequential = value === 'sequential';
      if (!value) editor.update(part, { loopCharacteristics: undefined });
      else if (value === 'loop')
        editor.update(part, { loopCharacteristics: editor.create(part, 'StandardLoopCharacteristics') });
      else if (multiple) editor.update(loop, { isSequential });
      else
        editor.update(part, {
          loopCharacteristics: editor.create(part, 'MultiInstanceLoopCharacteristics', { isSequential }),
        });
    },
  };
  if (!loop) return [kind];
  if (multiple) {
    return [
      kind,
      editor.expression(
        loop,
        'loopCardinality',
        'Number of instances',
        'A number or an expression. Leave it empty for a collection.',
      ),
      ...collectionFields(editor, loop),
      editor.expression(
        loop,
        'completionCondition',
        'Completion condition',
        'Once it is true, the other instances are cancelled.',
      ),
    ];
  }
  return [
    kind,
    editor.expression(
      loop,
      'loopCondition',
      'Loop condition',
      'It repeats while this is true, such as loopCounter < 3.',
    ),
    editor.attribute(loop, 'loopMaximum', { label: 'Most rounds', control: 'count' }),
    editor.flag(loop, 'testBefore', 'Test before the first round'),
  ];
}
