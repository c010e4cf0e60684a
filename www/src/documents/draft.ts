// Keeps the open work in the browser. A tab gets its own back after a reload, and a new tab gets the latest of any.
import { parseWork, type Work } from './work';

const KEY = 'bpmn-wasm.playground.draft';

type StorageName = 'sessionStorage' | 'localStorage';

/** The stored texts that this page has written or opened, and so may replace. */
const own: Partial<Record<StorageName, string>> = {};

/** False if the browser refuses, because its storage is full or switched off. */
export function keepDraft(work: Work): boolean {
  const json = JSON.stringify(work);
  const keepIn = (storage: StorageName): boolean => {
    const stored = read(storage);
    // Work that is safe in a file never displaces unsaved work of another tab, or a draft that failed to open.
    if (!work.unsaved && stored?.work.unsaved && stored.json !== own[storage]) return true;
    try {
      // If the new draft does not fit, an older one must not come back in its place.
      window[storage].removeItem(KEY);
      window[storage].setItem(KEY, json);
      own[storage] = json;
      return true;
    } catch {
      return false;
    }
  };
  return [keepIn('sessionStorage'), keepIn('localStorage')].includes(true);
}

/** Call `claim` once the work is open. */
export function findDraft(): { work: Work; claim(): void } | undefined {
  const found = read('sessionStorage') ?? read('localStorage');
  if (!found) return undefined;
  return { work: found.work, claim: () => (own.sessionStorage = own.localStorage = found.json) };
}

function read(storage: StorageName): { json: string; work: Work } | undefined {
  try {
    const json = window[storage].getItem(KEY);
    return json ? { json, work: parseWork(json) } : undefined;
  } catch {
    return undefined;
  }
}
