// The fields of events, and of the tasks that send and receive messages.
import type { Editor, Field } from './editor';
import { CONDITION_HINT } from './flows';
import { ancestor, child, children, isAny, type Part, text, zeebe } from './model';

const TIMERS = [
  { property: 'timeDuration', label: 'After a duration', sample: 'PT1H', hint: 'ISO 8601, such as PT10M or P2D.' },
  {
    property: 'timeDate',
    label: 'At a date',
    sample: '2030-01-01T09:00:00Z',
    hint: 'ISO 8601, such as 2030-01-01T09:00:00Z.',
  },
  {
    property: 'timeCycle',
    label: 'In a cycle',
    sample: 'R3/PT1H',
    hint: 'R3/PT1H is three times, an hour apart. Cron works too.',
  },
] as const;

function timerFields(editor: Editor, timer: Part): Field[] {
  const form = TIMERS.find(({ property }) => child(timer, property)) ?? TIMERS[0];
  const set = (chosen: string): void => {
    for (const { property, sample } of TIMERS)
      editor.expression(timer, property, '', '').set(property === chosen ? sample : '');
  };
  return [
    { label: 'Timer', control: TIMERS.map(({ property, label }) => [property, label]), value: form.property, set },
    editor.expression(timer, form.property, 'Time', form.hint),
  ];
}

/** The event's definitions; a send or receive task is its own. */
const definitionsOf = (part: Part): Part[] =>
  isAny(part, 'SendTask', 'ReceiveTask')
    ? [part]
    : [...children(part, 'eventDefinitions'), ...children(part, 'eventDefinitionRef')];

/** Elements that are given one name share one message, signal, error or escalation. Naming one never renames another's. */
function referenceField(editor: Editor, owner: Part, type: string, code?: string): Field {
  const property = `${type.toLowerCase()}Ref`;
  const present = child(owner, property);
  const set = (name: string): void => {
    const document = ancestor(owner, 'Definitions')!;
    const named = children(document, 'rootElements').find((root) => isAny(root, type) && text(root, 'name') === name);
    const shared = editor.modeler
      .get('elementRegistry')
      .getAll()
      .flatMap((element) => definitionsOf(element.businessObject as Part))
      .some((other) => other !== owner && child(other, property) === present);
    if (!name || named) return editor.update(owner, { [property]: name ? named : undefined });
    if (present && !shared) return editor.update(present, { name });
    // Without a code of its own, an error or escalation would match every other.
    editor.update(owner, {
      [property]: editor.add(document, 'rootElements', type, code ? { name, [code]: name } : { name }),
    });
  };
  return { label: `${type} name`, control: 'text', value: text(present, 'name'), set };
}

function codedFields(editor: Editor, definition: Part, type: string): Field[] {
  const code = `${type.toLowerCase()}Code`;
  const thrown = child(definition, `${type.toLowerCase()}Ref`);
  const look = {
    label: `${type} code`,
    control: 'code',
    hint: 'Throw and catch match by code. A catch without one takes all.',
  } as const;
  return [referenceField(editor, definition, type, code), ...(thrown ? [editor.attribute(thrown, code, look)] : [])];
}

function messageFields(editor: Editor, definition: Part): Field[] {
  const name = referenceField(editor, definition, 'Message');
  if (!isAny(editor.part, 'CatchEvent', 'ReceiveTask')) return [name];
  const look = {
    label: 'Correlation key',
    control: 'code',
    hint: 'An expression such as order.id. Only a message with that key is received.',
  } as const;
  const subscription = zeebe(child(definition, 'messageRef'), 'subscription');
  return [
    name,
    subscription
      ? editor.attribute(subscription, 'correlationKey', look)
      : editor.attribute(editor.part, 'bw:correlationKey', look),
  ];
}

function definitionFields(editor: Editor, definition: Part): Field[] {
  switch (definition.$type) {
    case 'bpmn:TimerEventDefinition':
      return timerFields(editor, definition);
    case 'bpmn:ConditionalEventDefinition':
      return [editor.expression(definition, 'condition', 'Condition', CONDITION_HINT)];
    case 'bpmn:MessageEventDefinition':
    case 'bpmn:SendTask':
    case 'bpmn:ReceiveTask':
      return messageFields(editor, definition);
    case 'bpmn:SignalEventDefinition':
      return [referenceField(editor, definition, 'Signal')];
    case 'bpmn:ErrorEventDefinition':
      return codedFields(editor, definition, 'Error');
    case 'bpmn:EscalationEventDefinition':
      return codedFields(editor, definition, 'Escalation');
    case 'bpmn:LinkEventDefinition':
      return [editor.attribute(definition, 'name', { label: 'Link name', control: 'text' })];
    default:
      return [];
  }
}

export function eventFields(editor: Editor): Field[] {
  const definitions = definitionsOf(editor.part);
  return definitions.flatMap((definition, at) =>
    definitionFields(editor, definition).map((field) =>
      definitions.length > 1 ? { ...field, label: `${field.label} (${at + 1})` } : field,
    ),
  );
}
