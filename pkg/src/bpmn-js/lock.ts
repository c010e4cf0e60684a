// Keeps the user from editing while the diagram is simulated.
import { FIRST, type EventBus, type Injector } from './services.js';

const EDITS = [
  'drag.init',
  'contextPad.open.allowed',
  'popupMenu.open.allowed',
  'directEditing.activate.allowed',
  // The arrow keys move the selection without an editor action.
  'commandStack.elements.move.canExecute',
];
const HARMLESS = new Set(['zoom', 'stepZoom', 'moveCanvas', 'find']);

export function lockWhile(isLocked: () => boolean, eventBus: EventBus): void {
  eventBus.on(EDITS, FIRST, () => (isLocked() ? false : undefined));
  eventBus.on<{ action: string }>('editorActions.allowed', FIRST, ({ action }) =>
    isLocked() && !HARMLESS.has(action) ? false : undefined,
  );
}

/** Ends the edits under way. A viewer has few of these services. */
export function finishEditing(injector: Injector): void {
  injector.get<{ complete(): void } | null>('directEditing', false)?.complete();
  injector.get<{ cancel(): void } | null>('dragging', false)?.cancel();
  injector.get<{ close(): void } | null>('popupMenu', false)?.close();
  injector.get<{ select(elements: never[]): void } | null>('selection', false)?.select([]);
}
