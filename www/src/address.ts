// What the page opens by itself: the draft that it kept, and the example or the diagram that its address names.
import { findDraft, keepDraft } from './documents/draft';
import { isLink, readLink } from './documents/link';
import { exampleSource, FIRST_EXAMPLE, isExample, showLesson } from './gallery';
import { showNotice } from './notice';
import type { Source, Workspace } from './workspace';

/** In milliseconds. Changes that follow each other more quickly are kept once. */
const QUIET_TIME = 400;

function sourceOf(fragment: string): Source | undefined {
  if (isLink(fragment)) return { name: 'the link', read: () => readLink(fragment) };
  return isExample(fragment.slice(1)) ? exampleSource(fragment.slice(1)) : undefined;
}

export function connectAddress(workspace: Workspace): void {
  // A link leaves the address once it is open, so that a reload brings back the edits and not the link's diagram.
  const showAddress = (): void => {
    const fragment = workspace.example ? `#${workspace.example}` : '';
    if (fragment !== location.hash) history.replaceState(null, '', fragment || location.pathname + location.search);
  };
  workspace.addEventListener('change', () => {
    showLesson(workspace.example);
    showAddress();
  });
  addEventListener('hashchange', () => {
    const source = sourceOf(location.hash);
    if (source) void workspace.open(source).then(showAddress);
  });
  keepDrafts(workspace);
  void begin(workspace).then(showAddress);
}

async function begin(workspace: Workspace): Promise<void> {
  const found = findDraft();
  const draft = found?.work;
  const isDraftNamed = draft?.example !== undefined && location.hash === `#${draft.example}`;
  const named = isDraftNamed ? undefined : sourceOf(location.hash);

  // Unsaved work comes back even if the address names something else. Opening that then asks what to do with it.
  let isOpen = false;
  if (draft && (!named || draft.unsaved)) isOpen = await workspace.open({ name: draft.name, read: () => draft });
  if (isOpen) found?.claim();
  if (named) isOpen = (await workspace.open(named)) || isOpen;
  if (isOpen) return;
  // The example must not take away the message that says why it is there.
  await workspace.open({ ...exampleSource(FIRST_EXAMPLE), keepsNotice: true });
}

function keepDrafts(workspace: Workspace): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isRefused = false;
  const keep = async (): Promise<void> => {
    clearTimeout(timer);
    const work = await workspace.current();
    if (!work) return;
    if (keepDraft(work)) isRefused = false;
    else if (work.unsaved && !isRefused) {
      isRefused = true;
      showNotice('warning', 'This browser cannot keep the diagram.', 'Save it before you reload or leave the page.');
    }
  };
  const keepSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => void keep(), QUIET_TIME);
  };
  workspace.addEventListener('change', keepSoon);
  workspace.stage.on(['simulation.changed'], keepSoon);
  document.addEventListener('visibilitychange', () => {
    if (!document.hidden) return;
    workspace.stage.commitTyping();
    void keep();
  });
  addEventListener('beforeunload', () => void keep());
}
