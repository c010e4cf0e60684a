// Makes names differ where elements would share one.
import { append } from './lists.js';

/** Gives a name for each id. Those that would share one get their `hint`, and a number if that is not enough. */
export function distinctNames(
  ids: string[],
  name: (id: string) => string,
  hint: (id: string) => string | undefined,
): Map<string, string> {
  const names = new Map(ids.map((id) => [id, name(id)]));
  for (const group of groupsWithOneName(names)) {
    const hints = group.map(hint);
    if (new Set(hints).size === 1) continue;
    for (const [index, id] of group.entries()) if (hints[index]) names.set(id, `${name(id)} ${hints[index]}`);
  }
  const used = new Set(names.values());
  for (const group of groupsWithOneName(names)) {
    let number = 0;
    for (const id of group) {
      let numbered: string;
      do numbered = `${names.get(id)} (${++number})`;
      while (used.has(numbered));
      names.set(id, numbered);
    }
  }
  return names;
}

function groupsWithOneName(names: Map<string, string>): string[][] {
  const groups = new Map<string, string[]>();
  for (const [id, name] of names) append(groups, name, id);
  return [...groups.values()].filter((group) => group.length > 1);
}
