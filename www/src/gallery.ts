// The examples: the dialog that lists them, the bar that says what to try, and their addresses.
import type { Variables } from 'bpmn-wasm';
import index from '../gallery/index.json';
import { byId, create, icon, onClick } from './dom';
import type { Source, Workspace } from './workspace';

interface Example {
  /** Names its file, and follows `#` in its address. */
  id: string;
  title: string;
  icon: string;
  summary: string;
  try: string;
  variables?: Variables;
}

const groups: Record<string, Example[]> = index;
const files = import.meta.glob<string>('../gallery/*.bpmn', { query: '?raw', import: 'default' });
const examples = Object.values(groups)
  .flat()
  .map((example) => ({
    ...example,
    keepsSimulating: true,
    fileName: `${example.id}.bpmn`,
    read: files[`../gallery/${example.id}.bpmn`]!,
  }));

/** The position of the open example, or -1. */
let shown = -1;

export function showLesson(source: Source): void {
  shown = examples.findIndex((example) => example === source);
  const example = examples[shown];
  byId('lesson').hidden = !example;
  byId('lesson-title').textContent = example?.title ?? '';
  byId('lesson-text').textContent = example?.try ?? '';
  for (const card of document.querySelectorAll<HTMLButtonElement>('.card'))
    card.ariaCurrent = String(card.value === example?.id);
  history.replaceState(null, '', example ? `#${example.id}` : location.pathname);
}

/** Opens the example that the address names, or else the first. */
export function connectGallery(workspace: Workspace): void {
  const dialog = byId<HTMLDialogElement>('gallery');
  const open = (at: number): void => void workspace.open(examples.at(at % examples.length)!);
  const find = (id: string): number => examples.findIndex((example) => example.id === id);
  const card = ({ id, title, summary, icon: name }: Example): HTMLElement => {
    const onclick = (): void => {
      dialog.close();
      open(find(id));
    };
    const text = [create('strong', {}, title), create('span', {}, summary)];
    return create('button', { className: 'card', value: id, onclick }, icon(name), ...text);
  };

  for (const [title, group] of Object.entries(groups)) {
    dialog.append(create('h3', {}, title), create('div', { className: 'cards' }, ...group.map(card)));
  }
  onClick('examples', () => {
    dialog.showModal();
    dialog.querySelector<HTMLElement>('[aria-current=true]')?.focus();
  });
  onClick('previous', () => open(shown - 1));
  onClick('next', () => open(shown + 1));

  const addressed = (): number => find(location.hash.slice(1));
  addEventListener('hashchange', () => addressed() >= 0 && open(addressed()));
  open(Math.max(0, addressed()));
}
