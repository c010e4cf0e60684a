// The examples: the dialog that lists them, and the bar that says what to try.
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
const examples = Object.values(groups).flat();

export const FIRST_EXAMPLE = examples[0]!.id;

export const isExample = (id: string): boolean => examples.some((example) => example.id === id);

export function exampleSource(id: string): Source {
  const name = `${id}.bpmn`;
  const { variables } = examples.find((example) => example.id === id)!;
  const read = files[`../gallery/${name}`]!;
  return { name, keepsSimulating: true, read: async () => ({ name, xml: await read(), variables, example: id }) };
}

/** The position of the open example, or -1. */
let shown = -1;

export function showLesson(id: string | undefined): void {
  shown = examples.findIndex((example) => example.id === id);
  const example = examples[shown];
  byId('lesson').hidden = !example;
  byId('lesson-title').textContent = example?.title ?? '';
  byId('lesson-text').textContent = example?.try ?? '';
  for (const card of document.querySelectorAll<HTMLButtonElement>('.card'))
    card.ariaCurrent = String(card.value === example?.id);
}

export function connectGallery(workspace: Workspace): void {
  const dialog = byId<HTMLDialogElement>('gallery');
  const open = (at: number): void => void workspace.open(exampleSource(examples.at(at % examples.length)!.id));
  const card = ({ id, title, summary, icon: name }: Example): HTMLElement => {
    const onclick = (): void => {
      dialog.close();
      void workspace.open(exampleSource(id));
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
}
