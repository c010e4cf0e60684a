// The one open diagram and the files beside it: replacing them, saving, and knowing whether the diagram has changed.
import { drawOtherDiagrams } from './diagrams';
import type { TextFile, Work } from './documents/work';
import { ask, byId, create } from './dom';
import { fit } from './modeler';
import { hideNotice, showNotice } from './notice';
import type { Stage } from './stage';
import { standard } from './vendors/vendor';

export interface Source {
  /** What a message calls it. */
  name: string;
  read(): Work | Promise<Work>;
  /** Whether a simulation that is on goes on with this diagram. */
  keepsSimulating?: boolean;
  keepsNotice?: boolean;
}

/** The dialog before saving lists no more of them. */
const MOST_LOSSES = 50;

/** Fires `change` after an edit, and when the files or their state have changed. */
export class Workspace extends EventTarget {
  #name = '';
  #example?: string;
  #beside: TextFile[] = [];
  #losses: string[] = [];
  #unsaved = false;
  #isImporting = false;
  #queue: Promise<unknown> = Promise.resolve();
  #pending = 0;

  constructor(readonly stage: Stage) {
    super();
    stage.on(['commandStack.changed'], ({ trigger }) => {
      if (trigger !== 'clear') this.#mark(true);
    });
    addEventListener('beforeunload', (event) => {
      stage.commitTyping();
      if (this.#unsaved) event.preventDefault();
    });
  }

  get example(): string | undefined {
    return this.#example;
  }

  get beside(): TextFile[] {
    return this.#beside;
  }

  set beside(files: TextFile[]) {
    this.#beside = files;
    this.stage.modeler.get('simulation').sources = files.map(({ xml }) => xml);
    this.dispatchEvent(new Event('change'));
  }

  /** All that is open. There is nothing before the first diagram, or while another takes its place. */
  async current(): Promise<Work | undefined> {
    if (!this.#name || this.#isImporting) return undefined;
    const { modeler } = this.stage;
    const about = { name: this.#name, example: this.#example, losses: this.#losses, unsaved: this.#unsaved };
    const setting = { beside: this.#beside, variables: modeler.get('simulation').variables };
    const { xml = '' } = await modeler.saveXML({ format: true });
    return { ...about, ...setting, xml };
  }

  /** Opens it after those asked for before. If that fails or the user declines, the present diagram stays. */
  open(source: Source): Promise<boolean> {
    return this.attempt(source.name, () => this.replace(source));
  }

  /** Does one thing with a file at a time, and says why if it fails. */
  async attempt(name: string, action: () => Promise<boolean>): Promise<boolean> {
    this.#pending++;
    document.body.ariaBusy = 'true';
    const outcome = this.#queue.then(action).catch((error: Error) => {
      showNotice('error', `Could not open ${name}.`, error.message);
      return false;
    });
    await (this.#queue = outcome);
    document.body.ariaBusy = String(--this.#pending > 0);
    return outcome;
  }

  /** For use within `attempt`. False if the user wants to keep the present diagram. */
  async replace(source: Source): Promise<boolean> {
    const work = await source.read();
    // The first screen is an example, which needs none of the code that checks a file.
    const { xml, vendor, remarks, losses } = work.example
      ? { xml: work.xml, vendor: standard, remarks: [], losses: [] }
      : await (await import('./documents/prepare')).prepare(work.xml);
    if (!(await this.#mayReplace())) return false;

    const resumes = this.stage.modeler.get('simulation').active && source.keepsSimulating;
    this.#isImporting = true;
    try {
      this.stage.switchTo(vendor);
      await this.stage.modeler.importXML(xml);
      await drawOtherDiagrams(this.stage.modeler);
    } finally {
      this.#isImporting = false;
    }
    const simulation = this.stage.modeler.get('simulation');
    simulation.variables = structuredClone(work.variables ?? {});
    this.#name = byId('file-name').textContent = work.name;
    document.title = `${work.name} · bpmn-wasm playground`;
    this.#example = work.example;
    this.#losses = [...(work.losses ?? []), ...losses];
    this.beside = work.beside ?? [];
    this.#mark(work.unsaved ?? false);
    if (!source.keepsNotice) this.#remark(remarks);
    fit(this.stage.modeler);
    if (resumes) await simulation.toggle(true);
    return true;
  }

  /** False if the user, told what the file will lack, does not want it saved. */
  async save(): Promise<boolean> {
    this.stage.commitTyping();
    const work = await this.current();
    if (!work || !(await this.#mayLose())) return false;
    const href = URL.createObjectURL(new Blob([work.xml], { type: 'application/xml' }));
    create('a', { href, download: work.name }).click();
    URL.revokeObjectURL(href);
    this.#losses = [];
    this.#mark(false);
    return true;
  }

  async #mayReplace(): Promise<boolean> {
    this.stage.commitTyping();
    if (!this.#unsaved) return true;
    const answer = await ask('discard');
    return answer === 'save' ? this.save() : answer === 'discard';
  }

  async #mayLose(): Promise<boolean> {
    if (this.#losses.length === 0) return true;
    const lines = this.#losses.slice(0, MOST_LOSSES);
    if (this.#losses.length > MOST_LOSSES) lines.push(`And ${this.#losses.length - MOST_LOSSES} more`);
    byId('loss-list').replaceChildren(...lines.map((line) => create('li', {}, line)));
    return (await ask('losses')) === 'save';
  }

  #remark(remarks: string[]): void {
    const [first, ...others] = this.#losses;
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    const title = 'The modeler skipped parts of this file, which saving will lose:';
    if (first) showNotice('warning', title, [`${first}${more}.`, ...remarks].join(' '));
    else if (remarks.length > 0) showNotice('info', `Opened ${this.#name}.`, remarks.join(' '));
    else hideNotice();
  }

  #mark(unsaved: boolean): void {
    this.#unsaved = unsaved;
    byId('unsaved').hidden = !unsaved;
    this.dispatchEvent(new Event('change'));
  }
}
