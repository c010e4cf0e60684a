// Texts of any length by key, in rows of a bounded size.
import type { Connection } from './connection.js';

/** In UTF-16 units, which take up to three bytes each. That leaves the key a quarter of Cloudflare's 2 MB for a row. */
const PART = 500_000;

export class Table {
  readonly #sql: Connection;
  readonly #name: string;

  constructor(sql: Connection, name: string) {
    this.#sql = sql;
    this.#name = `"${name}"`;
    const columns = 'key TEXT NOT NULL, part INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (key, part)';
    // Cloudflare bills the rows of an index too, and without a rowid the key needs none.
    sql.run(`CREATE TABLE IF NOT EXISTS ${this.#name} (${columns}) WITHOUT ROWID`);
  }

  all(): Map<string, string> {
    const texts = new Map<string, string>();
    const query = `SELECT key, value FROM ${this.#name} ORDER BY key, part`;
    for (const { key, value } of this.#sql.rows<{ key: string; value: string }>(query)) {
      texts.set(key, (texts.get(key) ?? '') + value);
    }
    return texts;
  }

  get(key: string): string | undefined {
    const parts = this.#sql.rows<{ value: string }>(`SELECT value FROM ${this.#name} WHERE key = ? ORDER BY part`, key);
    return parts.length > 0 ? parts.map(({ value }) => value).join('') : undefined;
  }

  /** Null deletes. Call it within a transaction. */
  set(key: string, text: string | null): void {
    const parts = text === null ? [] : split(text);
    const upsert = `INSERT OR REPLACE INTO ${this.#name} (key, part, value) VALUES (?, ?, ?)`;
    parts.forEach((value, part) => this.#sql.run(upsert, key, part, value));
    this.#sql.run(`DELETE FROM ${this.#name} WHERE key = ? AND part >= ?`, key, parts.length);
  }
}

function split(text: string): string[] {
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
