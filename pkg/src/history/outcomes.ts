// The outcomes of a history in memory, in one sorted list for each value of each filter.
import { newestFirst } from '../paging.js';
import type { Cursor } from '../reports.js';
import type { HistoryQuery, StoredOutcome } from '../types/history.js';

/** The most telling first. */
const FILTERS = ['key', 'processId', 'status', 'version'] as const;

type Filtered = Pick<HistoryQuery, (typeof FILTERS)[number]>;

/** The names of the lists that an outcome is in, or that a query could read. The last is that of all outcomes. */
function listNames(values: Filtered): string[] {
  const given = FILTERS.filter((filter) => values[filter] !== undefined);
  return [...given.map((filter) => `${filter} ${values[filter]}`), ''];
}

/** How many of a list are older than the cursor. */
function countOlder(list: StoredOutcome[], cursor: Cursor): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (newestFirst(cursor, list[middle]!.cursor) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class OutcomeLists {
  /** Each has the oldest start first. */
  readonly #lists = new Map<string, StoredOutcome[]>();

  add(outcome: StoredOutcome): void {
    const [time, number] = outcome.cursor;
    for (const name of listNames(outcome.summary)) {
      const list = this.#lists.get(name) ?? [];
      this.#lists.set(name, list);
      list.splice(countOlder(list, [time, number + 1]), 0, outcome);
    }
  }

  delete(outcome: StoredOutcome): void {
    for (const name of listNames(outcome.summary)) {
      const list = this.#lists.get(name)!;
      list.splice(list.indexOf(outcome, countOlder(list, outcome.cursor)), 1);
      if (list.length === 0) this.#lists.delete(name);
    }
  }

  find(query: HistoryQuery): StoredOutcome[] {
    const list = this.#lists.get(listNames(query)[0]!) ?? [];
    const found: StoredOutcome[] = [];
    for (let at = countOlder(list, query.before) - 1; at >= 0 && found.length < query.limit; at--) {
      const { summary, cursor } = list[at]!;
      if (cursor[0] <= query.startedAfter) break;
      const matches = FILTERS.every((filter) => query[filter] === undefined || query[filter] === summary[filter]);
      if (matches && summary.endedAt! > query.endedAfter) found.push(list[at]!);
    }
    return found;
  }
}
