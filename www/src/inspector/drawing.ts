// Adds shapes and flows by keyboard, which the modeler's palette and context pad do not serve.
import type { Shape } from 'bpmn-js/lib/model/Types';
import { byId, create, icon } from '../dom';
import type { Editor } from './editor';
import { isAny } from './model';
import { describe, elementsOf } from './outline';

const shapes = [
  { type: 'bpmn:Task', title: 'Append a task', look: 'task' },
  { type: 'bpmn:ExclusiveGateway', title: 'Append a gateway', look: 'gateway-xor' },
  { type: 'bpmn:IntermediateThrowEvent', title: 'Append an event', look: 'intermediate-event-none' },
  { type: 'bpmn:EndEvent', title: 'Append an end event', look: 'end-event-none' },
].map(({ type, title, look }) => ({
  type,
  button: create('button', { className: 'action', title, ariaLabel: title }, icon(look)),
}));

byId('append').append(...shapes.map(({ button }) => button));

export function showDrawing(editor: Editor | undefined): void {
  byId('drawing').hidden = !isAny(editor?.part, 'FlowNode');
  if (!editor || byId('drawing').hidden) return;
  const { modeler } = editor;
  const source = editor.element as Shape;

  const last =
    isAny(editor.part, 'EndEvent') ||
    Boolean(editor.part.get('triggeredByEvent') || editor.part.get('isForCompensation'));
  for (const { type, button } of shapes) {
    button.disabled = last;
    button.onclick = () => modeler.get('autoPlace').append(source, modeler.get('elementFactory').createShape({ type }));
  }

  const rules = modeler.get('rules');
  const targets = elementsOf(modeler).filter(
    (target) => target !== source && rules.allowed('connection.create', { source, target }),
  );
  const list = byId<HTMLSelectElement>('target');
  const connect = byId<HTMLButtonElement>('connect');
  list.replaceChildren(new Option('Choose…', ''), ...targets.map((target) => new Option(describe(target), target.id)));
  connect.onclick = () => {
    const target = targets.find(({ id }) => id === list.value);
    if (target) modeler.get('modeling').connect(source, target);
    else list.focus();
  };
}
