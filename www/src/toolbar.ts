// The editing buttons, and the keys that stand for the toolbar's buttons anywhere on the page.
import { byId, onClick } from './dom';
import { fit } from './modeler';
import type { Stage } from './stage';

type ButtonFor = (key: string, event: KeyboardEvent) => string | undefined;

const fileButton: ButtonFor = (key) => ({ o: 'open', s: 'save' })[key];

const historyButton: ButtonFor = (key, { shiftKey, target }) => {
  // Text has its own undo.
  const typing = target instanceof Element && target.matches('textarea, input:not([type=checkbox]), [contenteditable]');
  return typing ? undefined : { y: 'redo', z: shiftKey ? 'redo' : 'undo' }[key];
};

function press(event: KeyboardEvent, buttonFor: ButtonFor): void {
  if (event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey)) return;
  const id = buttonFor(event.key.toLowerCase(), event);
  if (!id || document.querySelector('dialog:modal')) return;
  event.preventDefault();
  byId(id).click();
}

export function connectToolbar(stage: Stage): void {
  onClick('undo', () => stage.modeler.get('commandStack').undo());
  onClick('redo', () => stage.modeler.get('commandStack').redo());
  onClick('fit', () => fit(stage.modeler));
  stage.on(['commandStack.changed', 'import.done', 'simulation.toggled'], () => {
    const commands = stage.modeler.get('commandStack');
    const locked = stage.modeler.get('simulation').active;
    byId<HTMLButtonElement>('undo').disabled = locked || !commands.canUndo();
    byId<HTMLButtonElement>('redo').disabled = locked || !commands.canRedo();
  });

  // The editor of a label lets no key bubble. Undo comes last, since the diagram may have done it already.
  addEventListener('keydown', (event) => press(event, fileButton), { capture: true });
  addEventListener('keydown', (event) => press(event, historyButton));
}
