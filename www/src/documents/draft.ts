// Keeps the open work in the browser. A tab gets its own back after a reload, and a new tab gets the latest of any.
import { parseWork, type Work } from './work';

const KEY = 'bpmn-wasm.playground.draft';

/** False if the browser refuses, because its storage is full or switched off. */
export function keepDraft(work: Work): boolean {
  const json = JSON.stringify(work);
  const keepIn = (storage: 'sessionStorage' | 'localStorage'): boolean => {
    try {
      // If the new draft does not fit, an older one must not come back in its place.
      window[storage].removeItem(KEY);
      window[storage].setItem(KEY, json);
      return true;
    } catch {
      return false;
    }
  };
  return [keepIn('sessionStorage'), keepIn('localStorage')].includes(true);
}

export function findDraft(): Work | undefined {
  try {
    const json = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
    return json ? parseWork(json) : undefined;
  } catch {
    return undefined;
  }
}
