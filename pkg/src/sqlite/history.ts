// The four tables of a history. The first write that needs them makes them.
import { FILTERS, findClauses, listedOf, rowsOf, SUFFIXES } from '../stores/history-rows.js';
import type { Cell, Head, ListedRow, TableName } from '../stores/history-rows.js';
import type { HistoryQuery, HistoryWrite, StoredOutcome, StoredRun } from '../types/history.js';
import type { InstanceSummary } from '../types/queries.js';
import { hasTable, type Connection } from './connection.js';
import { split } from './table.js';

const RUN = 'instance_id TEXT NOT NULL, run INTEGER NOT NULL';
const TEXT = 'digest TEXT NOT NULL, part INTEGER NOT NULL, text TEXT NOT NULL';

const COLUMNS: Record<TableName, string> = {
  events: `${RUN}, position INTEGER NOT NULL, seq INTEGER NOT NULL, time INTEGER NOT NULL, type TEXT NOT NULL,
    element_id TEXT, actor TEXT, event TEXT NOT NULL, PRIMARY KEY (instance_id, run, position)`,
  outcomes: `${RUN}, process_id TEXT NOT NULL, version INTEGER NOT NULL, key TEXT, status TEXT NOT NULL,
    started_at INTEGER NOT NULL, number INTEGER NOT NULL, ended_at INTEGER NOT NULL, document TEXT NOT NULL,
    summary TEXT NOT NULL, outcome TEXT NOT NULL, PRIMARY KEY (instance_id, run)`,
  values: `${RUN}, ${TEXT}, PRIMARY KEY (instance_id, run, digest, part)`,
  documents: `${TEXT}, PRIMARY KEY (digest, part)`,
};

const OF_RUN = 'instance_id = ? AND run = ?';

export class HistoryTables {
  readonly #sql: Connection;
  readonly #records: string;

  constructor(sql: Connection, records: string) {
    this.#sql = sql;
    this.#records = records;
  }

  /** Call this within a transaction. */
  apply({ removals, entries }: HistoryWrite): void {
    if (!this.#exists()) this.#create();
    for (const { instanceId, endedBy } of removals) this.#remove(instanceId, endedBy);
    const heads = new Map(entries.map(({ instanceId }) => [instanceId, this.#head(instanceId)]));
    const rows = rowsOf(entries, heads);
    this.#insert('events', rows.events);
    this.#insert('outcomes', rows.outcomes);
    for (const [instanceId, run, digest, text] of rows.values) {
      this.#insertText('values', `${OF_RUN} AND digest = ?`, [instanceId, run, digest], text);
    }
    for (const [digest, text] of rows.documents) this.#insertText('documents', 'digest = ?', [digest], text);
  }

  get isEmpty(): boolean {
    return !this.#exists() || this.#sql.rows(`SELECT 1 FROM ${this.#table('events')} LIMIT 1`).length === 0;
  }

  find(query: HistoryQuery): Omit<StoredOutcome, 'json'>[] {
    if (!this.#exists()) return [];
    const values: Cell[] = [];
    const clauses = findClauses(query, (value) => (values.push(value), '?'));
    // Without statistics, SQLite cannot tell which filter leaves the fewest rows.
    const filter = Object.entries(FILTERS).find(([field]) => query[field as keyof typeof FILTERS] !== undefined);
    const from = `${this.#table('outcomes')} INDEXED BY ${this.#index(filter?.[1] ?? 'started_at')}`;
    return this.#sql
      .rows<ListedRow>(`SELECT summary, started_at, number FROM ${from} ${clauses}`, ...values)
      .map(listedOf);
  }

  read(instanceId: string): StoredRun | undefined {
    const head = this.#exists() && this.#head(instanceId);
    if (!head) return undefined;
    const select = <Row>(columns: string, table: TableName, order: string): Row[] => {
      const query = `SELECT ${columns} FROM ${this.#table(table)} WHERE ${OF_RUN} ORDER BY ${order}`;
      return this.#sql.rows<Row>(query, instanceId, head.run);
    };
    const events = select<{ event: string }>('event', 'events', 'position').map(({ event }) => event);
    const values = new Map<string, string>();
    for (const { digest, text } of select<{ digest: string; text: string }>('digest, text', 'values', 'digest, part')) {
      values.set(digest, (values.get(digest) ?? '') + text);
    }
    const columns = 'summary, started_at, number, document, outcome';
    const [row] = select<ListedRow & { document: string; outcome: string }>(columns, 'outcomes', 'run');
    if (!row) return { events, values };
    const query = `SELECT text FROM ${this.#table('documents')} WHERE digest = ? ORDER BY part`;
    const parts = this.#sql.rows<{ text: string }>(query, row.document).map(({ text }) => text);
    return { events, values, outcome: { ...listedOf(row), json: row.outcome, document: parts.join('') } };
  }

  oldest(limit: number): InstanceSummary[] {
    if (!this.#exists()) return [];
    const query = `SELECT summary, started_at, number FROM ${this.#table('outcomes')} ORDER BY ended_at LIMIT ?`;
    return this.#sql.rows<ListedRow>(query, limit).map((row) => listedOf(row).summary);
  }

  #table(name: TableName): string {
    return `"${this.#records}${SUFFIXES[name]}"`;
  }

  #index(column: string): string {
    return `"${this.#records}${SUFFIXES.outcomes}_by_${column}"`;
  }

  #exists(): boolean {
    return hasTable(this.#sql, this.#records + SUFFIXES.events);
  }

  #create(): void {
    for (const [name, columns] of Object.entries(COLUMNS)) {
      this.#sql.exec(`CREATE TABLE IF NOT EXISTS ${this.#table(name as TableName)} (${columns}) WITHOUT ROWID`);
    }
    const index = (column: string, rest: string, where = ''): void => {
      const on = `${this.#table('outcomes')} (${column}${rest})`;
      this.#sql.exec(`CREATE INDEX IF NOT EXISTS ${this.#index(column)} ON ${on} ${where}`);
    };
    index('started_at', ', number');
    index('ended_at', '');
    for (const column of Object.values(FILTERS)) {
      index(column, ', started_at, number', column === 'key' ? 'WHERE key IS NOT NULL' : '');
    }
  }

  #head(instanceId: string): Head | undefined {
    const query = `SELECT run, position, type FROM ${this.#table('events')} WHERE instance_id = ?
      ORDER BY run DESC, position DESC LIMIT 1`;
    return this.#sql.rows<Head>(query, instanceId)[0];
  }

  #remove(instanceId: string, endedBy?: number): void {
    let lastRun: number | null = Number.MAX_SAFE_INTEGER;
    if (endedBy !== undefined) {
      const query = `SELECT max(run) AS run FROM ${this.#table('outcomes')} WHERE instance_id = ? AND ended_at + 0 <= ?`;
      lastRun = this.#sql.rows<{ run: number | null }>(query, instanceId, endedBy)[0]!.run;
    }
    for (const table of ['events', 'values', 'outcomes'] as const) {
      this.#sql.run(`DELETE FROM ${this.#table(table)} WHERE instance_id = ? AND run <= ?`, instanceId, lastRun);
    }
  }

  #insert(table: TableName, rows: Cell[][]): void {
    if (rows.length === 0) return;
    const statement = `INSERT INTO ${this.#table(table)} VALUES (${rows[0]!.map(() => '?').join()})`;
    for (const row of rows) this.#sql.run(statement, ...row);
  }

  #insertText(table: TableName, condition: string, key: Cell[], text: string): void {
    if (this.#sql.rows(`SELECT 1 FROM ${this.#table(table)} WHERE ${condition} LIMIT 1`, ...key).length > 0) return;
    this.#insert(
      table,
      split(text).map((part, number) => [...key, number, part]),
    );
  }
}
