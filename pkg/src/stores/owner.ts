// The rules by which one engine owns a SQL store. They rest on one row, which each write reads and replaces.
import { whole } from '../check.js';
import type { StoreSession } from '../types/options.js';
import type { OwnerOptions } from './options.js';
import { millisecondsOf } from './sessions.js';

/** Follows the name of the records' table, to make that of the table with the row. */
export const OWNER_SUFFIX = '__owner';

export interface OwnerRow {
  /** Names the last write. Unlike a counter, it cannot come round again after a backup has been restored. */
  stamp: string;
  /** The engine that took the lock, or '' if none has it. */
  holder: string;
  /** The holder's lease has not run out. */
  isLeased: boolean;
}

/** Stands for the row of a store that has none yet. */
export const UNOWNED: OwnerRow = { stamp: '', holder: '', isLeased: false };

/** In milliseconds: generous estimates of how long a slow machine takes to load what the store has read. */
const LOADING = { perRecord: 0.1, perCharacter: 0.0002 };

export const sleep = (milliseconds: number): Promise<void> => new Promise((wake) => setTimeout(wake, milliseconds));

/** What a store knows of one engine. */
export class Owner {
  readonly locks: boolean;
  readonly lease: number;
  readonly signal?: AbortSignal;
  readonly #session?: StoreSession;
  readonly #id = crypto.randomUUID();
  #writes = 0;
  /** That of the row when this engine last read or wrote. A program that only writes has none at first. */
  #stamp?: string;
  #interruptedAt = -Infinity;
  #loadsUntil = 0;
  #isHolding = false;
  #renewal?: ReturnType<typeof setTimeout>;

  constructor({ lock = false, lease = 10_000, signal }: OwnerOptions, session: StoreSession | undefined) {
    this.locks = lock;
    this.lease = whole(100, 86_400_000)(millisecondsOf(lease, 'options.lease', session), 'options.lease');
    this.signal = signal;
    this.#session = session;
  }

  /** What this engine puts in the row's `holder`. */
  get holder(): string {
    return this.locks ? this.#id : '';
  }

  /** What the write under way puts in the row's `stamp`, however often it is tried. */
  get nextStamp(): string {
    return `${this.#id}:${this.#writes + 1}`;
  }

  /** For how many milliseconds to extend the lease now. An engine cannot renew it while it loads, so that time is added. */
  get term(): number {
    return this.lease + Math.max(0, Math.round(this.#loadsUntil - performance.now()));
  }

  loaded(row: OwnerRow, records: Iterable<[string, string]>): void {
    this.#stamp = row.stamp;
    if (!this.locks) return;
    this.#loadsUntil = performance.now();
    for (const [, text] of records) this.#loadsUntil += LOADING.perRecord + LOADING.perCharacter * text.length;
  }

  /** Throws unless this engine may write. */
  admit(row: OwnerRow): void {
    if (this.#stamp !== undefined && row.stamp !== this.#stamp) {
      throw new Error('another engine has written to it, or its content was replaced, since this engine last did');
    }
    if (this.locks && row.holder !== this.#id) throw lockLost();
    if (!this.locks && row.isLeased) throw new Error('another engine holds its lock');
    this.#loadsUntil = 0;
  }

  committed(): void {
    this.#stamp = this.nextStamp;
    this.#writes++;
  }

  /** The database was busy or out of reach. It may have been so for the holder too, who gets a whole lease to come back. */
  interrupted(): void {
    this.#interruptedAt = performance.now();
  }

  mayLock(row: OwnerRow): boolean {
    // The lock is this engine's already if the answer to its last attempt was lost.
    if (row.holder === '' || row.holder === this.#id) return true;
    return !row.isLeased && performance.now() - this.#interruptedAt >= this.lease;
  }

  /** Repeats `attempt` until it has taken the lock and gives a result. From then on it calls `renew` until `resign`. */
  async acquire<T>(attempt: () => Promise<T | undefined>, renew: () => Promise<boolean>): Promise<T> {
    for (;;) {
      this.signal?.throwIfAborted();
      const result = await attempt();
      if (result !== undefined) {
        this.#isHolding = true;
        this.#renewLater(renew);
        return result;
      }
      await sleep(Math.min(100, this.lease / 10));
    }
  }

  /** Stops renewing, and says whether there is a lock to give back. */
  resign(): boolean {
    const wasHolding = this.#isHolding;
    this.#isHolding = false;
    clearTimeout(this.#renewal);
    return wasHolding;
  }

  #renewLater(renew: () => Promise<boolean>): void {
    this.#renewal = setTimeout(() => void this.#renew(renew), this.lease / 3);
    // The lock alone does not keep a process alive. Where a timer is a number, nothing does.
    (this.#renewal as { unref?(): void }).unref?.();
  }

  async #renew(renew: () => Promise<boolean>): Promise<void> {
    try {
      if (!(await renew())) throw lockLost();
      if (this.#isHolding) this.#renewLater(renew);
    } catch (error) {
      if (this.resign()) this.#session?.stop(error);
    }
  }
}

const lockLost = (): Error => new Error('this engine no longer holds its lock, which another has taken');
