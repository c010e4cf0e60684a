// The table of the records, which are read in pages and written in batches.
import type { Change } from '../journal.js';
import type { Query } from './transactions.js';

/** A key may be longer than an index allows, so its hash is what is indexed. */
const COLUMNS = 'hash bytea PRIMARY KEY, key text NOT NULL, value text NOT NULL';
const HASH = "sha256(convert_to(key, 'UTF8'))";

const PAGE = 5000;
/** A statement is full when it has reached either. */
const BATCH = { records: 5000, characters: 4_000_000 };

/** PostgreSQL's text cannot hold NUL. It is written as SOH and 0, and SOH itself as SOH and 1. */
const [NUL, SOH] = ['\u0000', '\u0001'];
export const escape = (text: string): string => text.replaceAll(SOH, `${SOH}1`).replaceAll(NUL, `${SOH}0`);
export const unescape = (text: string): string => text.replaceAll(`${SOH}0`, NUL).replaceAll(`${SOH}1`, SOH);

export const quoted = (name: string): string => `"${name.replace('.', '"."')}"`;

export class Records {
  readonly #table: string;

  /** The name is quoted already. */
  constructor(table: string) {
    this.#table = table;
  }

  async create(query: Query): Promise<void> {
    await query(`CREATE TABLE ${this.#table} (${COLUMNS})`);
  }

  /** A cursor sees the table as it was at one moment, whatever is written between its pages. */
  async all(query: Query): Promise<[string, string][]> {
    const records: [string, string][] = [];
    await query(`DECLARE bpmn_page NO SCROLL CURSOR FOR SELECT key, value FROM ${this.#table}`);
    for (;;) {
      const page = await query<{ key: string; value: string }>(`FETCH ${PAGE} FROM bpmn_page`);
      for (const { key, value } of page) records.push([unescape(key), unescape(value)]);
      if (page.length < PAGE) return records;
    }
  }

  async apply(query: Query, changes: Change[]): Promise<void> {
    const statement = `
      WITH changes AS (SELECT ${HASH} AS hash, key, value FROM unnest($1::text[], $2::text[]) AS given (key, value)),
      deleted AS (DELETE FROM ${this.#table} WHERE hash = ANY (ARRAY(SELECT hash FROM changes WHERE value IS NULL)))
      INSERT INTO ${this.#table} (hash, key, value) SELECT hash, key, value FROM changes WHERE value IS NOT NULL
      ON CONFLICT (hash) DO UPDATE SET value = excluded.value`;
    for (const { keys, values } of batchesOf(changes)) await query(statement, keys, values);
  }
}

function* batchesOf(changes: Change[]): Generator<{ keys: string[]; values: (string | null)[] }> {
  let keys: string[] = [];
  let values: (string | null)[] = [];
  let characters = 0;
  // One statement cannot change a row twice, so the map keeps only the last change of each key.
  for (const [key, value] of new Map(changes)) {
    keys.push(escape(key));
    values.push(value === null ? null : escape(value));
    characters += key.length + (value?.length ?? 0);
    if (keys.length < BATCH.records && characters < BATCH.characters) continue;
    yield { keys, values };
    [keys, values, characters] = [[], [], 0];
  }
  if (keys.length > 0) yield { keys, values };
}
