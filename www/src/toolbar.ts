// The editing buttons, and the keys that stand for the toolbar's buttons anywhere on the page.
import { byId, onClick } from './dom';
import { fit, type Modeler } from './modeler';

function buttonFor({ key, shiftKey, target }: KeyboardEvent): string | undefined {
  // Text has its own undo.
  const typing = target instanceof Element && target.matches('textarea, input:not([type=checkbox]), [contenteditable]');
  const history = typing ? {} : { y: 'redo', z: shiftKey ? 'redo' : 'undo' };
  const buttons: Partial<Record<string, string>> = { o: 'open', s: 'save', ...history };
  return buttons[key.toLowerCase()];
}

export function connectToolbar(modeler: Modeler): void {
  const commands = modeler.get('commandStack');
  onClick('undo', () => commands.undo());
  onClick('redo', () => commands.redo());
  onClick('fit', () => fit(modeler));
  modeler.on(['commandStack.changed', 'import.done', 'simulation.toggled'], () => {
    const locked = modeler.get('simulation').active;
    byId<HTMLButtonElement>('undo').disabled = locked || !commands.canUndo();
    byId<HTMLButtonElement>('redo').disabled = locked || !commands.canRedo();
  });

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.altKey || !(event.ctrlKey || event.metaKey)) return;
    const id = buttonFor(event);
    if (!id || document.querySelector('dialog:modal')) return;
    event.preventDefault();
    byId(id).click();
  });
}
