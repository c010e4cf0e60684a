// The settings of standard BPMN for which bpmn-js-properties-panel has no field.
import type { Editor, Field, Section } from './editor.js';
import { child, definitionsOf, isAny, text, type Part } from './parts.js';

const CONDITION = { label: 'Condition', hint: 'JavaScript such as amount > 100, FEEL after =, or JUEL in ${…}.' };

const formerConditions = new WeakMap<Part, Part | undefined>();

const isDefault = ({ element, part }: Editor): boolean => child(element.source?.businessObject, 'default') === part;

const canChoose = ({ element }: Editor): boolean =>
  isAny(element.source?.businessObject, 'Activity', 'ExclusiveGateway', 'InclusiveGateway', 'ComplexGateway');

export function conditionSection(editor: Editor): Section {
  const { part } = editor;
  const fields = definitionsOf(part)
    .filter((definition) => isAny(definition, 'ConditionalEventDefinition'))
    .map((definition, at) => editor.expression(definition, 'condition', { ...CONDITION, id: `condition-${at}` }));
  if (
    isAny(part, 'SequenceFlow') &&
    ((canChoose(editor) && !isDefault(editor)) || child(part, 'conditionExpression'))
  ) {
    fields.push(editor.expression(part, 'conditionExpression', CONDITION));
  }
  if (isAny(part, 'ComplexGateway')) {
    const hint = 'It fires when this is true, such as activationCount >= 2.';
    fields.push(editor.expression(part, 'activationCondition', { label: 'Activation condition', hint }));
  }
  return { id: 'condition', label: 'Condition', fields };
}

/** bpmn-js takes the condition from a default flow, as Camunda demands. It comes back when the flow is no longer that. */
export function defaultFlowSection(editor: Editor): Section {
  const { part, element, modeling } = editor;
  const fields: Field[] = [];
  if (isAny(part, 'SequenceFlow') && canChoose(editor)) {
    const source = element.source!;
    fields.push({
      id: 'default',
      label: 'Default flow',
      control: 'switch',
      value: isDefault(editor) ? 'on' : '',
      hint: 'It is taken when no other flow is, and has no condition.',
      set(on) {
        const condition = child(part, 'conditionExpression');
        if (on) formerConditions.set(part, condition);
        modeling.updateProperties(source, { default: on ? part : undefined });
        editor.update(part, { conditionExpression: on ? undefined : (condition ?? formerConditions.get(part)) });
      },
    });
  }
  return { id: 'general', label: 'General', fields };
}

export function scriptSection(editor: Editor): Section {
  const { part } = editor;
  const format = text(part, 'scriptFormat');
  const script: Field = {
    id: 'script',
    label: 'Script',
    control: 'code',
    value: text(part, 'script'),
    hint: /^(javascript)?$/i.test(format) ? 'Assigning sets a variable: total = price * 2' : undefined,
    // Other engines refuse a script that names no format.
    set: (body) => editor.update(part, { script: body || undefined, scriptFormat: format || 'javascript' }),
  };
  const fields = [script, editor.attribute(part, 'scriptFormat', { label: 'Format', hint: 'Such as javascript.' })];
  return { id: 'script', label: 'Script', fields: isAny(part, 'ScriptTask') ? fields : [] };
}

export function callSection(editor: Editor): Section {
  const look = { label: 'Called process', hint: 'The id of a process in this file or another.' };
  const fields = isAny(editor.part, 'CallActivity') ? [editor.attribute(editor.part, 'calledElement', look)] : [];
  return { id: 'calledElement', label: 'Call', fields };
}

/** A standard task names the type of its job only through an operation. Without one, the type is the task's id. */
export function jobSection(editor: Editor): Section {
  const operation = isAny(editor.part, 'ServiceTask') ? child(editor.part, 'operationRef') : undefined;
  const look = { id: 'operation', label: 'Job type', hint: 'The name of its operation, which other tasks may share.' };
  return { id: 'bw-job', label: 'Job', fields: operation ? [editor.attribute(operation, 'name', look)] : [] };
}

export function loopSection(editor: Editor): Section {
  const loop = child(editor.part, 'loopCharacteristics');
  const hint = 'It repeats while this is true, such as loopCounter < 3.';
  const fields =
    loop && isAny(loop, 'StandardLoopCharacteristics')
      ? [
          editor.expression(loop, 'loopCondition', { label: 'Loop condition', hint }),
          editor.attribute(loop, 'loopMaximum', { label: 'Most rounds', control: 'count' }),
          editor.flag(loop, 'testBefore', { label: 'Test before the first round' }),
        ]
      : [];
  return { id: 'loop', label: 'Loop', fields };
}
