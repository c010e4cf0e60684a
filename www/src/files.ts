// The ways in and out for files: the toolbar, the keys and dropping.
import blank from './blank.bpmn?raw';
import { byId, onClick } from './dom';
import { decode } from './read';
import type { Workspace } from './workspace';

export function connectFiles(workspace: Workspace): void {
  const input = byId<HTMLInputElement>('file');
  const veil = byId('drop');
  const open = (file?: File): void => {
    if (file)
      void workspace.open({ fileName: file.name, read: async () => decode(new Uint8Array(await file.arrayBuffer())) });
  };

  onClick('new', () => workspace.open({ fileName: 'diagram.bpmn', read: () => blank }));
  onClick('open', () => input.click());
  onClick('save', () => workspace.save());
  input.addEventListener('change', () => {
    open(input.files?.[0]);
    // Otherwise choosing the same file again would be no change.
    input.value = '';
  });

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    veil.hidden = false;
  });
  veil.addEventListener('dragleave', () => (veil.hidden = true));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    veil.hidden = true;
    open(event.dataTransfer.files[0]);
  });
}
