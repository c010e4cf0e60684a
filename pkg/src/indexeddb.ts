// The entry of `bpmn-wasm/indexeddb`: a store for pages and Web Workers.
import { fields, text } from './check.js';
import { lockChecks, type LockOptions } from './stores/options.js';
import { Sessions } from './stores/sessions.js';
import type { Store } from './types/options.js';

export type { LockOptions };

const RECORDS = 'records';
/** Holds one number, which says how often the records have been loaded and so who loaded them last. */
const LOADS = 'loads';

/** What the store keeps for one engine. */
interface Tenure {
  database?: IDBDatabase;
  /** The number of this engine's load. */
  load?: number;
  unlock?: () => void;
}

const indexedDbOptions = fields<LockOptions>(lockChecks);

/**
 * Keeps an engine's state in the IndexedDB database of this name. The engine that opened it last owns it: an earlier
 * one, such as that of another tab, stops with `STORE_FAILED` at its next write. With `lock`, the later one waits.
 */
export function indexedDbStore(name: string, options?: LockOptions): Store {
  text(name, 'name');
  const { lock, signal } = indexedDbOptions(options, 'options');
  const tenures = new Sessions<Tenure>();

  return {
    async load(session) {
      const tenure = tenures.set(session, {});
      if (lock) tenure.unlock = await acquire(`bpmn-wasm:${name}`, signal);
      tenure.database = await open(name);
      return transact(tenure.database, async (records, loads) => {
        tenure.load = (await countOf(loads)) + 1;
        loads.put(tenure.load, LOADS);
        const [keys, values] = await Promise.all([resultOf(records.getAllKeys()), resultOf(records.getAll())]);
        return keys.map((key, at): [string, string] => [key as string, values[at] as string]);
      });
    },

    async write(changes, session) {
      const { database, load } = tenures.get(session) ?? {};
      if (!database) throw new Error(`the database "${name}" must be loaded before it is written`);
      await transact(database, async (records, loads) => {
        if ((await countOf(loads)) !== load) throw new Error(`another engine has opened the database "${name}"`);
        for (const [key, value] of changes) {
          if (value === null) records.delete(key);
          else records.put(value, key);
        }
      });
    },

    close(session) {
      const tenure = tenures.get(session);
      tenure?.database?.close();
      tenure?.unlock?.();
    },
  };
}

/** Resolves to the function that gives the lock back. The browser does that itself when the page goes. */
function acquire(name: string, signal: AbortSignal | undefined): Promise<() => void> {
  return new Promise((resolve, reject) => {
    const hold = (): Promise<void> => new Promise((unlock) => resolve(unlock));
    navigator.locks.request(name, { signal }, hold).catch(reject);
  });
}

async function open(name: string): Promise<IDBDatabase> {
  const request = indexedDB.open(name, 1);
  request.onupgradeneeded = () => [RECORDS, LOADS].forEach((part) => request.result.createObjectStore(part));
  const database = await resultOf(request);
  // An open connection would block `deleteDatabase` for as long as the page lives.
  database.onversionchange = () => database.close();
  return database;
}

/** Resolves once all that `work` asked for is on disk. If it rejects, nothing has changed. */
function transact<T>(
  database: IDBDatabase,
  work: (records: IDBObjectStore, loads: IDBObjectStore) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction([RECORDS, LOADS], 'readwrite', { durability: 'strict' });
    const result = work(transaction.objectStore(RECORDS), transaction.objectStore(LOADS));
    transaction.oncomplete = () => resolve(result);
    transaction.onabort = () => reject(transaction.error ?? new Error('the transaction was aborted'));
    result
      .catch((error: Error) => {
        reject(error);
        transaction.abort();
      })
      // `abort` throws if a failed request has aborted the transaction already.
      .catch(reject);
  });
}

async function countOf(loads: IDBObjectStore): Promise<number> {
  return (await resultOf(loads.get(LOADS) as IDBRequest<number | undefined>)) ?? 0;
}

function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error ?? new Error('the request failed'));
  });
}
