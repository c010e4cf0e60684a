// A press on the context pad takes the focus from a field, which then commits its text. That change would draw the pad
// anew, and the click would end on another button than it began on. So the pad stays as it is while it is pressed.
import type { ModuleDeclaration } from 'didi';

interface ContextPad {
  close(): void;
  _updateAndOpen(target: unknown): void;
}

function holdWhilePressed(pad: ContextPad, canvas: { getContainer(): HTMLElement }): void {
  let isPressed = false;
  const [close, updateAndOpen] = [pad.close.bind(pad), pad._updateAndOpen.bind(pad)];
  pad.close = () => (isPressed ? undefined : close());
  pad._updateAndOpen = (target) => (isPressed ? undefined : updateAndOpen(target));

  const press = ({ target, button }: MouseEvent): void => {
    if (button !== 0 || !(target as Element).closest('.djs-context-pad')) return;
    isPressed = true;
    const listening = new AbortController();
    const release = (): void => {
      isPressed = false;
      listening.abort();
    };
    for (const type of ['mouseup', 'dragstart', 'contextmenu']) {
      addEventListener(type, release, { capture: true, signal: listening.signal });
    }
  };
  canvas.getContainer().addEventListener('mousedown', press, { capture: true });
}

holdWhilePressed.$inject = ['contextPad', 'canvas'];

export const steadyContextPad: ModuleDeclaration = { __init__: [holdWhilePressed] };
