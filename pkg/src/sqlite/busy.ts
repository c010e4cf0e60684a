// Waits for a database that another connection has locked, while the rest of the program goes on.
import { sleep } from '../stores/owner.js';
import type { Connection } from './connection.js';

export const BUSY = Symbol('busy');

const SQLITE_BUSY = 5;
/** In milliseconds: how long SQLite itself may wait, which holds the thread, and the pause before the next try. */
const [BLOCK, PAUSE] = [10, 40];

/** `node:sqlite` gives SQLite's number, and better-sqlite3 its name. Both may be of an extended code. */
export function isBusy(error: unknown): boolean {
  const { code, errcode = 0 } = Object(error) as { code?: unknown; errcode?: number };
  return (errcode & 0xff) === SQLITE_BUSY || String(code).startsWith('SQLITE_BUSY');
}

/** Runs `work` once. The connection's own timeout, often several seconds, is set aside meanwhile. */
export function unlessBusy<T>(sql: Connection, work: () => T): T | typeof BUSY {
  const [setting] = sql.rows<{ timeout: number }>('PRAGMA busy_timeout');
  sql.exec(`PRAGMA busy_timeout = ${BLOCK}`);
  try {
    return work();
  } catch (error) {
    if (isBusy(error)) return BUSY;
    throw error;
  } finally {
    sql.exec(`PRAGMA busy_timeout = ${setting!.timeout}`);
  }
}

/** Repeats `attempt` for as long as it gives `BUSY`. There is a promise only if the first one does. */
export function whenFree<T>(attempt: (hasWaited: boolean) => T | typeof BUSY): T | Promise<T> {
  const repeat = async (): Promise<T> => {
    for (;;) {
      await sleep(PAUSE);
      const result = attempt(true);
      if (result !== BUSY) return result;
    }
  };
  const first = attempt(false);
  return first === BUSY ? repeat() : first;
}
