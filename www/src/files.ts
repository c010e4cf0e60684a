// The ways in and out for files: the toolbar, dropping and links.
import blank from './blank.bpmn?raw';
import { writeLink } from './documents/link';
import { byId, onClick } from './dom';
import type { Workspace } from './workspace';

export function connectFiles(workspace: Workspace): void {
  const veil = byId('drop');
  const open = (list: FileList | null, besideOnly: boolean): void => {
    const files = [...(list ?? [])];
    if (files.length === 0) return;
    const name = files.length > 1 ? 'the files' : files[0]!.name;
    void workspace.attempt(name, async () => (await import('./opening')).openFiles(workspace, files, besideOnly));
  };
  const connectInput = (buttonId: string, inputId: string, besideOnly: boolean): void => {
    const input = byId<HTMLInputElement>(inputId);
    onClick(buttonId, () => input.click());
    input.addEventListener('change', () => {
      open(input.files, besideOnly);
      // Otherwise choosing the same file again would be no change.
      input.value = '';
    });
  };

  const name = 'diagram.bpmn';
  onClick('new', () => workspace.open({ name, read: () => ({ name, xml: blank }) }));
  connectInput('open', 'file', false);
  connectInput('open-beside', 'file-beside', true);
  onClick('save', () => workspace.save());
  onClick('share', () => showLink(workspace));
  onClick('copy-link', copyLink);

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
    open(event.dataTransfer.files, false);
  });
}

async function showLink(workspace: Workspace): Promise<void> {
  workspace.stage.commitTyping();
  const work = await workspace.current();
  if (!work) return;
  const field = byId<HTMLInputElement>('link-address');
  field.value = await writeLink(work);
  const length = field.value.length.toLocaleString('en');
  byId('link-status').textContent = `It has ${length} characters. Some chat and mail programs cut long links short.`;
  byId<HTMLDialogElement>('link').showModal();
  field.select();
}

async function copyLink(): Promise<void> {
  const field = byId<HTMLInputElement>('link-address');
  try {
    await navigator.clipboard.writeText(field.value);
    byId('link-status').textContent = 'Copied.';
  } catch {
    field.select();
    byId('link-status').textContent = 'The browser does not let the page copy. Press Ctrl+C.';
  }
}
