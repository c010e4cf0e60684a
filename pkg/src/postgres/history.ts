// The four tables of a history. The first write that needs them makes them.
import { FILTERS, findClauses, listedOf, rowsOf, SUFFIXES } from '../stores/history-rows.js';
import type { Cell, Head, ListedRow, TableName } from '../stores/history-rows.js';
import type { HistoryQuery, HistoryWrite, StoredOutcome, StoredRun } from '../types/history.js';
import type { InstanceSummary } from '../types/queries.js';
import { escape, quoted, unescape } from './records.js';
import type { Query } from './transactions.js';

/** `name` stands for text that is looked up. */
type Type = 'name' | 'text' | 'json' | 'integer' | 'bigint';

const RUN = { instance_id: 'name', run: 'integer' } as const;

const COLUMNS: Record<TableName, Record<string, Type>> = {
  events: {
    ...RUN,
    position: 'integer',
    seq: 'bigint',
    time: 'bigint',
    type: 'text',
    element_id: 'text',
    actor: 'text',
    event: 'json',
  },
  outcomes: {
    ...RUN,
    process_id: 'name',
    version: 'bigint',
    key: 'name',
    status: 'name',
    started_at: 'bigint',
    number: 'bigint',
    ended_at: 'bigint',
    document: 'text',
    summary: 'json',
    outcome: 'json',
  },
  values: { ...RUN, digest: 'text', text: 'text' },
  documents: { digest: 'text', text: 'text' },
};

const KEYS: Record<TableName, string> = {
  events: 'instance_id, run, position',
  outcomes: 'instance_id, run',
  values: 'instance_id, run, digest',
  documents: 'digest',
};

/** PostgreSQL cuts a name off after 63 bytes. */
const LONGEST_NAME = 63 - SUFFIXES.documents.length;
/** A statement is full when it has reached either. */
const BATCH = { rows: 5000, characters: 4_000_000 };
const LISTED = 'summary::text, started_at, number';

/** An index refuses a long text, so the end of one is replaced by a hash. The JSON of the row has all of it. */
const shortened = (text: string): string => `CASE WHEN octet_length(${text}) <= 1000 THEN ${text}
  ELSE left(${text}, 200) || encode(sha256(convert_to(${text}, 'UTF8')), 'hex') END`;

export class HistoryTables {
  readonly #records: string;
  #isKnownToExist = false;

  constructor(records: string) {
    this.#records = records;
  }

  async apply(query: Query, { removals, entries }: HistoryWrite): Promise<void> {
    // The write holds the owner's row, so no other engine can be making the tables.
    if (!(await this.#exists(query))) await this.#create(query);
    if (removals.length > 0) await this.#remove(query, removals);
    if (entries.length === 0) return;
    const rows = rowsOf(
      entries,
      await this.#heads(
        query,
        entries.map(({ instanceId }) => instanceId),
      ),
    );
    await this.#insert(query, 'events', rows.events);
    await this.#insert(query, 'outcomes', rows.outcomes);
    await this.#insert(query, 'values', await this.#missing(query, 'values', rows.values));
    await this.#insert(query, 'documents', await this.#missing(query, 'documents', [...rows.documents]));
  }

  async find(query: Query, wanted: HistoryQuery): Promise<Omit<StoredOutcome, 'json'>[]> {
    if (!(await this.#exists(query))) return [];
    const values: Cell[] = [];
    const bind = (value: string | number): string =>
      typeof value === 'string' ? shortened(`$${values.push(escape(value))}::text`) : `$${values.push(value)}::bigint`;
    const statement = `SELECT ${LISTED} FROM ${this.#table('outcomes')} ${findClauses(wanted, bind)}`;
    return (await query<ListedRow>(statement, ...values)).map(listedOf);
  }

  /** Each read finds at least what the one before refers to, though a write may come in between. */
  async read(query: Query, instanceId: string): Promise<StoredRun | undefined> {
    const head = (await this.#exists(query)) && (await this.#heads(query, [instanceId])).get(instanceId);
    if (!head) return undefined;
    const select = <Row>(columns: string, table: TableName): Promise<Row[]> => {
      const statement = `SELECT ${columns} FROM ${this.#table(table)}
        WHERE instance_id = ${shortened('$1::text')} AND run = $2 ORDER BY ${KEYS[table]}`;
      return query<Row>(statement, escape(instanceId), head.run);
    };
    const document = `coalesce((SELECT text FROM ${this.#table('documents')} WHERE digest = document), '') AS xml`;
    const [row] = await select<ListedRow & { json: string; xml: string }>(
      `${LISTED}, outcome::text AS json, ${document}`,
      'outcomes',
    );
    const events = await select<{ json: string }>('event::text AS json', 'events');
    const values = await select<{ digest: string; text: string }>('digest, text', 'values');
    return {
      events: events.map(({ json }) => json),
      values: new Map(values.map(({ digest, text }) => [digest, text])),
      outcome: row && { ...listedOf(row), json: row.json, document: unescape(row.xml) },
    };
  }

  async oldest(query: Query, limit: number): Promise<InstanceSummary[]> {
    if (!(await this.#exists(query))) return [];
    const statement = `SELECT ${LISTED} FROM ${this.#table('outcomes')} ORDER BY ended_at LIMIT $1`;
    return (await query<ListedRow>(statement, limit)).map((row) => listedOf(row).summary);
  }

  #table(name: TableName): string {
    return quoted(this.#records + SUFFIXES[name]);
  }

  get #isNameTooLong(): boolean {
    return this.#records.split('.').at(-1)!.length > LONGEST_NAME;
  }

  async #exists(query: Query): Promise<boolean> {
    if (this.#isKnownToExist) return true;
    if (this.#isNameTooLong) return false;
    const [found] = await query<{ exists: boolean }>(
      'SELECT to_regclass($1) IS NOT NULL AS exists',
      this.#table('events'),
    );
    this.#isKnownToExist = found!.exists;
    return found!.exists;
  }

  async #create(query: Query): Promise<void> {
    if (this.#isNameTooLong) {
      throw new Error(`with a history, the name of its table can have at most ${LONGEST_NAME} characters`);
    }
    for (const name of Object.keys(COLUMNS) as TableName[]) {
      const columns = Object.entries(COLUMNS[name]).map(
        ([column, type]) => `${column} ${type === 'name' ? 'text COLLATE "C"' : type}`,
      );
      await query(`CREATE TABLE ${this.#table(name)} (${columns.join(', ')}, PRIMARY KEY (${KEYS[name]}))`);
    }
    const filters = Object.values(FILTERS).map((column) => `${column}, started_at, number`);
    for (const columns of ['started_at, number', 'ended_at', ...filters]) {
      await query(`CREATE INDEX ON ${this.#table('outcomes')} (${columns})`);
    }
  }

  async #heads(query: Query, instanceIds: string[]): Promise<Map<string, Head>> {
    const statement = `SELECT at::integer, run, position, type FROM unnest($1::text[]) WITH ORDINALITY AS given (id, at),
      LATERAL (SELECT run, position, type FROM ${this.#table('events')} WHERE instance_id = ${shortened('id')}
        ORDER BY run DESC, position DESC LIMIT 1) AS head`;
    const rows = await query<Head & { at: number }>(statement, instanceIds.map(escape));
    return new Map(rows.map((row) => [instanceIds[row.at - 1]!, row]));
  }

  async #remove(query: Query, removals: HistoryWrite['removals']): Promise<void> {
    const from = (table: TableName): string =>
      `DELETE FROM ${this.#table(table)} USING last WHERE instance_id = last.id AND run <= last.upto`;
    const statement = `
      WITH given AS (SELECT ${shortened('id')} AS id, ended_by FROM unnest($1::text[], $2::bigint[]) AS given (id, ended_by)),
      last AS MATERIALIZED (SELECT id, CASE WHEN ended_by IS NULL THEN 2147483647 ELSE
        (SELECT max(run) FROM ${this.#table('outcomes')} WHERE instance_id = id AND ended_at + 0 <= ended_by) END AS upto FROM given),
      of_events AS (${from('events')}), of_values AS (${from('values')})
      ${from('outcomes')}`;
    const ids = removals.map(({ instanceId }) => escape(instanceId));
    await query(
      statement,
      ids,
      removals.map(({ endedBy }) => endedBy ?? null),
    );
  }

  /** Asks by the keys alone, so that a large text is not sent again. */
  async #missing(query: Query, table: TableName, rows: Cell[][]): Promise<Cell[][]> {
    if (rows.length === 0) return rows;
    const keys = rows.map((row) => row.slice(0, -1));
    const { from, cells, arrays } = given(table, keys);
    const statement = `SELECT at::integer FROM ${from}
      WHERE NOT EXISTS (SELECT FROM ${this.#table(table)} AS stored WHERE (${KEYS[table]}) = (${cells}))`;
    return (await query<{ at: number }>(statement, ...arrays)).map(({ at }) => rows[at - 1]!);
  }

  async #insert(query: Query, table: TableName, rows: Cell[][]): Promise<void> {
    for (const batch of batchesOf(rows)) {
      const { from, cells, arrays } = given(table, batch);
      await query(`INSERT INTO ${this.#table(table)} SELECT ${cells} FROM ${from}`, ...arrays);
    }
  }
}

/** Rows as a source of a statement, with one parameter for each column. They may lack the last columns of the table. */
function given(table: TableName, rows: Cell[][]): { from: string; cells: string; arrays: Cell[][] } {
  const types = Object.values(COLUMNS[table]).slice(0, rows[0]!.length);
  const parameters = types.map((type, at) => `$${at + 1}::${type === 'name' ? 'text' : type}[]`);
  const names = types.map((_, at) => `c${at}`);
  const escaped = (cell: Cell): Cell => (typeof cell === 'string' ? escape(cell) : cell);
  return {
    from: `unnest(${parameters.join()}) WITH ORDINALITY AS given (${names.join()}, at)`,
    cells: names.map((name, at) => (types[at] === 'name' ? shortened(name) : name)).join(),
    arrays: types.map((_, at) => rows.map((row) => escaped(row[at] ?? null))),
  };
}

function* batchesOf(rows: Cell[][]): Generator<Cell[][]> {
  let batch: Cell[][] = [];
  let characters = 0;
  for (const row of rows) {
    batch.push(row);
    characters += String(row.at(-1)).length;
    if (batch.length < BATCH.rows && characters < BATCH.characters) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
