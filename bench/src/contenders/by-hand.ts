// The limit: the same steps as plain asynchronous JavaScript, with no model, no events and no state to save.
import type { Lot } from '../contender.js';
import { work } from '../models.js';

export const BY_HAND = 'By hand';

/** Runs the process once, and counts the tasks that it did. */
export type Script = () => Promise<number>;

export const sequence =
  (length: number): Script =>
  async () => {
    let done = 0;
    for (; done < length; done++) await work();
    return done;
  };

/** Takes the first `taken` of `width` branches. */
export const fork =
  (width: number, taken = width): Script =>
  async () => {
    const branches = [];
    for (let at = 0; at < width; at++) if (taken > at) branches.push(work());
    return (await Promise.all(branches)).length;
  };

export function lot(): Lot {
  const waiting = new Map<string, { resume: () => void; ended: Promise<boolean> }>();
  return {
    park(key) {
      let resume!: () => void;
      const ended = new Promise<void>((resolve) => (resume = resolve)).then(() => waiting.delete(key));
      return waiting.set(key, { resume, ended }).has(key);
    },
    correlate(key) {
      const { resume, ended } = waiting.get(key)!;
      resume();
      return ended;
    },
  };
}
