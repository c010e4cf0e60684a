// The one open diagram: replacing it, saving it, and knowing whether it has changed.
import type { Variables } from 'bpmn-wasm';
import { byId, create } from './dom';
import { fit, type Modeler } from './modeler';
import { hideNotice, showNotice } from './notice';
import { check } from './read';

export interface Source {
  fileName: string;
  read(): string | Promise<string>;
  variables?: Variables;
  /** Whether a simulation that is on goes on with this diagram. */
  keepsSimulating?: boolean;
}

/** A field or label commits its text when it loses the focus, which a shortcut or a drop does not take from it. */
function commitTyping(modeler: Modeler): void {
  modeler.get('directEditing').complete();
  const focused = document.activeElement;
  if (!(focused instanceof HTMLElement) || !byId('fields').contains(focused)) return;
  focused.blur();
  focused.focus();
}

export class Workspace {
  #fileName = '';
  #unsaved = false;
  #queue = Promise.resolve();
  #pending = 0;

  constructor(
    private readonly modeler: Modeler,
    private readonly onOpened: (source: Source) => void,
  ) {
    modeler.on<{ trigger: string }>('commandStack.changed', ({ trigger }) => this.#mark(trigger !== 'clear'));
    addEventListener('beforeunload', (event) => {
      commitTyping(modeler);
      if (this.#unsaved) event.preventDefault();
    });
  }

  /** Opens it after those asked for before. If that fails or the user declines, the present diagram stays. */
  async open(source: Source): Promise<void> {
    this.#pending++;
    document.body.ariaBusy = 'true';
    await (this.#queue = this.#queue.then(() => this.#replace(source)));
    document.body.ariaBusy = String(--this.#pending > 0);
  }

  async save(): Promise<void> {
    commitTyping(this.modeler);
    const { xml = '' } = await this.modeler.saveXML({ format: true });
    const href = URL.createObjectURL(new Blob([xml], { type: 'application/xml' }));
    create('a', { href, download: this.#fileName }).click();
    URL.revokeObjectURL(href);
    this.#mark(false);
  }

  async #replace(source: Source): Promise<void> {
    try {
      const xml = await source.read();
      await check(xml);
      if (!(await this.#mayReplace())) return;
      const simulation = this.modeler.get('simulation');
      const resumes = simulation.active && source.keepsSimulating;
      const { warnings } = await this.modeler.importXML(xml);
      simulation.variables = structuredClone(source.variables ?? {});
      this.#fileName = byId('file-name').textContent = source.fileName;
      document.title = `${source.fileName} · bpmn-wasm playground`;
      this.#mark(false);
      // bpmn-js declares its warnings as strings, but they are objects.
      this.#warn(warnings as unknown as Error[]);
      this.onOpened(source);
      fit(this.modeler);
      if (resumes) await simulation.toggle(true);
    } catch (error) {
      showNotice('error', `Could not open ${source.fileName}.`, (error as Error).message);
    }
  }

  async #mayReplace(): Promise<boolean> {
    commitTyping(this.modeler);
    if (!this.#unsaved) return true;
    const dialog = byId<HTMLDialogElement>('discard');
    dialog.returnValue = '';
    dialog.showModal();
    await new Promise((resolve) => dialog.addEventListener('close', resolve, { once: true }));
    if (dialog.returnValue === 'save') await this.save();
    return dialog.returnValue !== '';
  }

  #warn([first, ...others]: Error[]): void {
    if (!first) return hideNotice();
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    showNotice('warning', 'The modeler skipped parts of this file, which saving may lose:', first.message + more);
  }

  #mark(unsaved: boolean): void {
    this.#unsaved = unsaved;
    byId('unsaved').hidden = !unsaved;
  }
}
