// The panel that edits the selected element. While a simulation runs, the simulation's own panel has its place.
import type { Element } from 'bpmn-js/lib/model/Types';
import { byId } from '../dom';
import type { Modeler } from '../modeler';
import { loopFields, scriptFields } from './activities';
import { showDrawing } from './drawing';
import { Editor, type Field } from './editor';
import { eventFields } from './events';
import { flowFields } from './flows';
import { Form } from './form';
import { isAny, text } from './model';
import { describe, elementsOf } from './outline';

function nameFields({ modeler, element, part }: Editor): Field[] {
  if (!isAny(part, 'FlowElement', 'MessageFlow', 'Participant', 'Lane')) return [];
  const set = (name: string): void => modeler.get('modeling').updateLabel(element, name);
  return [{ label: 'Name', control: 'text', value: text(part, 'name'), set }];
}

const SECTIONS = [nameFields, flowFields, scriptFields, eventFields, loopFields];

export function connectInspector(modeler: Modeler): void {
  const commands = modeler.get('commandStack');
  const selection = modeler.get('selection');
  const picker = byId<HTMLSelectElement>('selected');
  // Whatever a command's preExecute does is undone with it, in one step.
  commands.register('inspector.edit', { preExecute: ({ change }: { change: () => void }) => change() });
  const form = new Form(byId('fields'), (change) => commands.execute('inspector.edit', { change }));

  const selected = (): Element | undefined => {
    const [first, ...others] = selection.get() as Element[];
    return others.length > 0 ? undefined : ((first?.labelTarget as Element | undefined) ?? first);
  };

  const render = (): void => {
    const element = selected();
    const editor = element && new Editor(modeler, element);
    const count = selection.get().length;
    const none = new Option(count > 1 ? `${count} selected` : 'Nothing selected', '');
    picker.replaceChildren(none, ...elementsOf(modeler).map((each) => new Option(describe(each), each.id)));
    picker.value = element?.id ?? '';
    form.show(editor ? SECTIONS.flatMap((section) => section(editor)) : []);
    byId('help').hidden = editor !== undefined;
    showDrawing(editor);
  };

  // These events also come in the middle of an import or a command, when the diagram is incomplete.
  let due = false;
  modeler.on(['selection.changed', 'commandStack.changed', 'root.set', 'import.done'], () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      render();
    });
  });

  picker.addEventListener('change', () => {
    const element = modeler.get('elementRegistry').get(picker.value);
    selection.select(element ?? null);
    if (element) modeler.get('canvas').scrollToElement(element);
  });
}
