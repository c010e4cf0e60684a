// The fields of sequence flows.
import type { Connection, Element } from 'bpmn-js/lib/model/Types';
import type { Editor, Field } from './editor';
import { child, isAny, type Part } from './model';

export const CONDITION_HINT = 'JavaScript such as amount > 100, FEEL after =, or JUEL in ${…}.';

export function flowFields(editor: Editor): Field[] {
  const { part, modeler } = editor;
  if (!isAny(part, 'SequenceFlow')) return [];
  const source = (editor.element as Connection).source as Element;
  const from = source.businessObject as Part;
  const condition = editor.expression(part, 'conditionExpression', 'Condition', CONDITION_HINT);
  if (!isAny(from, 'Activity', 'ExclusiveGateway', 'InclusiveGateway', 'ComplexGateway'))
    return condition.value ? [condition] : [];

  const isDefault = child(from, 'default') === part;
  const byDefault: Field = {
    label: 'Default flow',
    control: 'switch',
    value: isDefault ? 'on' : '',
    hint: 'It is taken when no condition is true.',
    set(on) {
      if (on) condition.set('');
      modeler.get('modeling').updateProperties(source, { default: on ? part : undefined });
    },
  };
  return isDefault && !condition.value ? [byDefault] : [condition, byDefault];
}
