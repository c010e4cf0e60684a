// The list of the files beside the diagram, whose processes and decisions the simulation uses.
import { byId, create } from './dom';
import type { Workspace } from './workspace';

export function connectBeside(workspace: Workspace): void {
  workspace.addEventListener('change', () => {
    const items = workspace.beside.map((file) => {
      const onclick = (): void => {
        workspace.beside = workspace.beside.filter((other) => other !== file);
        byId('open-beside').focus();
      };
      const label = `Close ${file.name}`;
      return create(
        'li',
        {},
        file.name,
        create('button', { className: 'action quiet', ariaLabel: label, title: label, onclick }, '×'),
      );
    });
    byId('beside-list').replaceChildren(...items);
    byId('beside').hidden = items.length === 0;
  });
}
