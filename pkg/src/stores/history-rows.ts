// What the SQL stores share of a history: the names of its tables, its rows, and the query behind `find`.
import { END_TYPES } from '../history/recorder.js';
import type { HistoryEntry, HistoryQuery, StoredOutcome } from '../types/history.js';
import type { InstanceSummary } from '../types/queries.js';

export type Cell = string | number | null;

/** Each follows the name of the records' table. */
export const SUFFIXES = { events: '__events', outcomes: '__outcomes', values: '__values', documents: '__documents' };
export type TableName = keyof typeof SUFFIXES;

/** The columns that `find` filters by, the most telling first. Each has an index. */
export const FILTERS = { key: 'key', processId: 'process_id', status: 'status', version: 'version' } as const;

/** The last event that is stored for an id. */
export interface Head {
  run: number;
  position: number;
  type: string;
}

/** The cells of each row are in the order of its table's columns. */
export interface Rows {
  events: Cell[][];
  outcomes: Cell[][];
  values: [instanceId: string, run: number, digest: string, text: string][];
  /** By digest. */
  documents: Map<string, string>;
}

/** Numbers the runs and the events, going on from the `heads`, which it moves. */
export function rowsOf(entries: HistoryEntry[], heads: Map<string, Head | undefined>): Rows {
  const rows: Rows = { events: [], outcomes: [], values: [], documents: new Map() };
  for (const { instanceId, events, values, outcome } of entries) {
    const head = heads.get(instanceId);
    const goesOn = head !== undefined && !END_TYPES.has(head.type) && events[0]!.type !== 'instance.started';
    const run = goesOn ? head.run : (head?.run ?? 0) + 1;
    let position = goesOn ? head.position : 0;
    for (const { seq, time, type, elementId = null, by = null, json } of events) {
      rows.events.push([instanceId, run, ++position, seq, time, type, elementId, by, json]);
    }
    heads.set(instanceId, { run, position, type: events.at(-1)!.type });
    for (const [digest, text] of values) rows.values.push([instanceId, run, digest, text]);
    if (!outcome) continue;
    const { summary, cursor, document, documentDigest, json } = outcome;
    const { processId, version, key = null, status, endedAt } = summary;
    const texts = [documentDigest, JSON.stringify(summary), json];
    rows.outcomes.push([instanceId, run, processId, version, key, status, ...cursor, endedAt!, ...texts]);
    rows.documents.set(documentDigest, document);
  }
  return rows;
}

/** The clauses of a query for outcomes, from `WHERE` on. `bind` gives the placeholder of a value. */
export function findClauses(query: HistoryQuery, bind: (value: string | number) => string): string {
  const conditions = [
    `(started_at, number) < (${bind(query.before[0])}, ${bind(query.before[1])})`,
    `started_at > ${bind(query.startedAfter)}`,
    // The sum keeps the database from using the index of this column, which has another order.
    `ended_at + 0 > ${bind(query.endedAfter)}`,
  ];
  for (const [field, column] of Object.entries(FILTERS)) {
    const value = query[field as keyof typeof FILTERS];
    if (value !== undefined) conditions.push(`${column} = ${bind(value)}`);
  }
  const order = 'started_at DESC, number DESC, instance_id DESC, run DESC';
  return `WHERE ${conditions.join(' AND ')} ORDER BY ${order} LIMIT ${bind(query.limit)}`;
}

export interface ListedRow {
  summary: string;
  /** PostgreSQL gives a `bigint` as text. */
  started_at: number | string;
  number: number | string;
}

export function listedOf(row: ListedRow): Omit<StoredOutcome, 'json'> {
  return { summary: JSON.parse(row.summary) as InstanceSummary, cursor: [Number(row.started_at), Number(row.number)] };
}
