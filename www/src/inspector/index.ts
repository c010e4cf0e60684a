// The side that edits the selected element. While a simulation runs, the simulation's own panel has its place.
import type { Element } from 'bpmn-js/lib/model/Types';
import { byId, onClick } from '../dom';
import type { Modeler } from '../modeler';
import { showNotice } from '../notice';
import type { Stage } from '../stage';
import { showDrawing } from './drawing';
import { describe, elementsOf, reveal } from './outline';
import { listProblems, showBadges } from './problems';

export function connectInspector(stage: Stage): void {
  const picker = byId<HTMLSelectElement>('selected');
  let modelerWithPanel: Modeler | undefined;
  let isPanelWanted = false;

  const loadPanel = async (): Promise<void> => {
    isPanelWanted = true;
    const loaded = await import('./panel').catch(() => undefined);
    if (!loaded) return showNotice('error', 'The properties could not be loaded.', 'Check the connection, and reload.');
    if (modelerWithPanel === stage.modeler || !stage.modeler.getDefinitions()) return;
    modelerWithPanel = stage.modeler;
    loaded.addPanel(stage.modeler, stage.vendor, byId('fields'));
    byId('show-properties').hidden = true;
  };

  const render = (): void => {
    const { modeler } = stage;
    const selection = modeler.get('selection').get() as Element[];
    const only = selection.length === 1 ? selection[0] : undefined;
    const element = (only?.labelTarget as Element | undefined) ?? only;
    const none = new Option(selection.length > 1 ? `${selection.length} selected` : 'Nothing selected', '');
    picker.replaceChildren(none, ...elementsOf(modeler).map((each) => new Option(describe(each), each.id)));
    picker.value = element?.id ?? '';
    byId('vendor').textContent = stage.vendor.name;
    byId('help').hidden = element !== undefined;
    listProblems(modeler, element);
    showDrawing(modeler, element);
    if ((element || isPanelWanted) && modelerWithPanel !== modeler) void loadPanel();
  };

  // These events also come in the middle of an import or a command, when the diagram is incomplete.
  let due = false;
  stage.on(['selection.changed', 'commandStack.changed', 'root.set', 'import.done', 'verification.diagnosed'], () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      render();
    });
  });
  stage.on(['verification.diagnosed'], () => showBadges(stage.modeler));

  picker.addEventListener('change', () => reveal(stage.modeler, picker.value));
  onClick('show-properties', loadPanel);
}
