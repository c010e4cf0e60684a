// The store on a database that other connections and engines can open too.
import { messageOf } from '../errors.js';
import type { Change } from '../journal.js';
import type { OwnerOptions } from '../stores/options.js';
import { Owner } from '../stores/owner.js';
import { Sessions } from '../stores/sessions.js';
import type { Store, StoreSession } from '../types/options.js';
import { BUSY, isBusy, unlessBusy, whenFree } from './busy.js';
import type { Connection } from './connection.js';
import { OwnerTable } from './owner-table.js';

type Texts = Map<string, string>;

export interface Records {
  sql: Connection;
  /** That of their table. */
  name: string;
  read: () => Texts;
  /** Runs within a transaction. */
  apply: (changes: Iterable<Change>, session?: StoreSession) => void;
}

export function sharedStore({ sql, name, read, apply }: Records, options: OwnerOptions): Store {
  const ownerTable = new OwnerTable(sql, name);
  const owners = new Sessions<Owner>();

  /** The row is read first, so a write in between can only make this engine seem further behind than it is. */
  function load(owner: Owner): Texts {
    const row = ownerTable.read();
    const texts = read();
    owner.loaded(row, texts);
    return texts;
  }

  /** Both happen in one transaction, so the lease cannot run out however long the reading takes. */
  function lockAndLoad(owner: Owner): Texts | undefined {
    // Until the lock looks free, a waiting engine only reads, and so keeps out of the holder's way.
    if (!owner.mayLock(ownerTable.read())) return undefined;
    let texts: Texts | undefined;
    sql.transaction(() => {
      const row = ownerTable.read();
      if (!owner.mayLock(row)) return;
      texts = load(owner);
      ownerTable.write(owner, row.stamp);
    });
    return texts;
  }

  /** Runs a step of loading, as soon as the database is free. */
  function open<T>(owner: Owner, work: (owner: Owner) => T): T | Promise<T> {
    return whenFree(() => {
      owner.signal?.throwIfAborted();
      const result = unlessBusy(sql, () => work(owner));
      if (result === BUSY) owner.interrupted();
      return result;
    });
  }

  function write(owner: Owner, changes: Iterable<Change>, session?: StoreSession): void | typeof BUSY {
    const result = unlessBusy(sql, () =>
      sql.transaction(() => {
        owner.admit(ownerTable.read());
        applyOnce(changes, session);
        ownerTable.write(owner, owner.nextStamp);
      }),
    );
    if (result !== BUSY) owner.committed();
    return result;
  }

  /** `onWrite` may find some other database busy. That is its failure, and no reason to call it again. */
  function applyOnce(changes: Iterable<Change>, session?: StoreSession): void {
    try {
      apply(changes, session);
    } catch (cause) {
      throw isBusy(cause) ? new Error(messageOf(cause), { cause }) : cause;
    }
  }

  return {
    load(session) {
      const owner = owners.set(session, new Owner(options, session));
      if (!owner.locks) return open(owner, load);
      return owner.acquire(
        async () => open(owner, lockAndLoad),
        async () => whenFree(() => unlessBusy(sql, () => ownerTable.renew(owner))),
      );
    },

    write(changes, session) {
      const owner = owners.get(session) ?? owners.set(session, new Owner(options, session));
      let all: Map<string, string | null> | undefined;
      return whenFree((hasWaited) => {
        if (!hasWaited || !session) return write(owner, changes, session);
        // Listeners have run on meanwhile. The write takes in those steps too, so `onWrite` is never ahead of it.
        const later = session.catchUp();
        if (!later) return BUSY;
        all ??= new Map(changes);
        for (const [key, text] of later) all.set(key, text);
        return write(owner, all, session);
      });
    },

    close(session) {
      const owner = owners.get(session);
      if (!owner?.resign()) return undefined;
      // After a lease, the lock has run out by itself.
      const deadline = performance.now() + owner.lease;
      return whenFree(() =>
        performance.now() < deadline ? unlessBusy(sql, () => ownerTable.release(owner)) : undefined,
      );
    },
  };
}
