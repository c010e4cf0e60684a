// Texts of any length by key, in rows of a bounded size. Only a write makes the table, and it may vanish at any time.
import { hasTable, type Connection } from './connection.js';

/** In UTF-16 units, which take up to three bytes each. That leaves the key a quarter of Cloudflare's 2 MB for a row. */
const PART = 500_000;
const COLUMNS = 'key TEXT NOT NULL, part INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (key, part)';

/** The `node:sqlite` of Node 22 cuts a text off at NUL when it reads it, so such a text is read as JSON too. */
const VALUE = 'value, CASE WHEN instr(value, char(0)) THEN json_quote(value) END AS quoted';

interface Part {
  value: string;
  quoted: string | null;
}

const unquote = (json: string): string => JSON.parse(json) as string;
const textOf = ({ value, quoted }: Part): string => (quoted === null ? value : unquote(quoted));

export class Table {
  readonly #sql: Connection;
  readonly #name: string;

  constructor(sql: Connection, name: string) {
    this.#sql = sql;
    this.#name = name;
  }

  all(): Map<string, string> {
    const texts = new Map<string, string>();
    if (!hasTable(this.#sql, this.#name)) return texts;
    const query = `SELECT json_quote(key) AS quotedKey, ${VALUE} FROM "${this.#name}" ORDER BY key, part`;
    for (const part of this.#sql.rows<Part & { quotedKey: string }>(query)) {
      const key = unquote(part.quotedKey);
      texts.set(key, (texts.get(key) ?? '') + textOf(part));
    }
    return texts;
  }

  get(key: string): string | undefined {
    if (!hasTable(this.#sql, this.#name)) return undefined;
    const query = `SELECT ${VALUE} FROM "${this.#name}" WHERE key = ? ORDER BY part`;
    const parts = this.#sql.rows<Part>(query, key);
    return parts.length > 0 ? parts.map(textOf).join('') : undefined;
  }

  /** The lowest key. */
  firstKey(): string | undefined {
    if (!hasTable(this.#sql, this.#name)) return undefined;
    return this.#sql.rows<{ key: string }>(`SELECT key FROM "${this.#name}" ORDER BY key LIMIT 1`)[0]?.key;
  }

  /** Null deletes. Call it within a transaction. */
  set(key: string, text: string | null): void {
    this.setAll([[key, text]]);
  }

  /** Null deletes. Call it within a transaction. A row that would stay the same is not written. */
  setAll(changes: Iterable<[key: string, text: string | null]>): void {
    const upsert = `INSERT INTO "${this.#name}" (key, part, value) VALUES (?, ?, ?)
      ON CONFLICT (key, part) DO UPDATE SET value = excluded.value WHERE value <> excluded.value`;
    const trim = `DELETE FROM "${this.#name}" WHERE key = ? AND part >= ?`;
    let exists = hasTable(this.#sql, this.#name);
    for (const [key, text] of changes) {
      if (!exists && text === null) continue;
      // Cloudflare bills the rows of an index too, and without a rowid the key needs none.
      if (!exists) this.#sql.run(`CREATE TABLE "${this.#name}" (${COLUMNS}) WITHOUT ROWID`);
      exists = true;
      const parts = text === null ? [] : split(text);
      parts.forEach((value, part) => this.#sql.run(upsert, key, part, value));
      this.#sql.run(trim, key, parts.length);
    }
  }
}

export function split(text: string): string[] {
  const parts = [];
  let start = 0;
  do {
    // Half of a surrogate pair would not survive as UTF-8.
    const end = start + PART - ((text.codePointAt(start + PART - 1) ?? 0) > 0xffff ? 1 : 0);
    parts.push(text.slice(start, end));
    start = end;
  } while (start < text.length);
  return parts;
}
