// Adds shapes and flows by keyboard, which the modeler's palette and context pad do not serve.
import type { Element, Shape } from 'bpmn-js/lib/model/Types';
import { byId, create, icon } from '../dom';
import type { Modeler } from '../modeler';
import { is, type Part } from '../parts';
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

export function showDrawing(modeler: Modeler, element: Element | undefined): void {
  const part = element?.businessObject as Part | undefined;
  byId('drawing').hidden = !is(part, 'FlowNode');
  if (!part || byId('drawing').hidden) return;
  const source = element as Shape;

  const last = is(part, 'EndEvent') || Boolean(part.get('triggeredByEvent') || part.get('isForCompensation'));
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
  // The verifier's answer draws the panel anew, and may come between choosing a target and connecting.
  const chosen = list.dataset.source === source.id ? list.value : '';
  list.dataset.source = source.id;
  list.replaceChildren(new Option('Choose…', ''), ...targets.map((target) => new Option(describe(target), target.id)));
  if (targets.some(({ id }) => id === chosen)) list.value = chosen;
  connect.onclick = () => {
    const target = targets.find(({ id }) => id === list.value);
    if (target) modeler.get('modeling').connect(source, target);
    else list.focus();
  };
}
