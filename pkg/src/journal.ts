// Writes what has changed to the store, one write at a time, and holds back whatever must not come before that write.
import { LONGEST_TIMEOUT } from './clock.js';
import { EngineError, messageOf } from './errors.js';
import type { Store } from './types/options.js';

export type Change = [key: string, value: string | null];

/** What the journal needs of its engine. */
export interface Source {
  /** Takes the changes, or gives undefined if the listeners have yet to hear of them. */
  changes(): Change[] | undefined;
  /** Whether a write is needed even if no record has changed. */
  hasHistory(): boolean;
  /** The `seq` of the last event that the listeners have heard of. */
  lastSeq(): number;
  /** Runs actions that were held back. */
  release(actions: (() => void)[]): void;
  /** Is called when the store has everything. */
  caughtUp(): void;
  /** Is called when a write has failed, and must `stop` the journal. */
  failed(error: EngineError): void;
}

/** However short the timeout of `close`, a store gets this many milliseconds. A healthy one needs some time too. */
const LEAST_TIME_TO_CLOSE = 500;

export class Journal {
  readonly #store: Store;
  readonly #source: Source;
  /** These wait for changes that have not been taken yet. */
  #held: (() => void)[] = [];
  #flushes: { resolve: () => void; reject: (error: unknown) => void }[] = [];
  #failure?: EngineError;
  #writing = false;
  /** There may be changes that have not been taken. */
  #stale = false;
  #seq = 0;
  /** Resolves when the present series of writes has ended, well or badly. */
  #writes = Promise.resolve();
  #closed?: Promise<void>;
  #rejectClosed?: (error: EngineError) => void;

  constructor(store: Store, source: Source) {
    this.#store = store;
    this.#source = source;
  }

  get busy(): boolean {
    return this.#writing;
  }

  /** The `seq` of the last event that listeners got before the changes were last taken. */
  get seq(): number {
    return this.#seq;
  }

  /** Takes the changes, or gives undefined if the listeners have yet to hear of them. After `stop` it throws. */
  take(): Change[] | undefined {
    if (this.#failure) throw this.#failure;
    const changes = this.#source.changes();
    if (changes) this.#seq = this.#source.lastSeq();
    return changes;
  }

  /** Says that something may have changed. The commands of one task share a write. */
  note(): void {
    this.#stale = true;
    if (this.#writing || this.#failure) return;
    this.#writing = true;
    this.#writes = this.#writes.then(() => this.#write());
  }

  hold(action: () => void): void {
    this.#held.push(action);
    this.note();
  }

  flush(): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.note();
    return new Promise((resolve, reject) => this.#flushes.push({ resolve, reject }));
  }

  /** Begins no further write, and rejects every `flush`. A write that is under way goes on. */
  stop(failure: EngineError): void {
    this.#failure ??= failure;
    this.#held = [];
    for (const { reject } of this.#flushes.splice(0)) reject(this.#failure);
  }

  /**
   * Closes the store, once, when the last write has ended. If that takes longer than `timeout`, this rejects, and the
   * store is still closed if the write ever ends.
   */
  close(timeout?: number): Promise<void> {
    this.#closed ??= new Promise((resolve, reject) => {
      this.#rejectClosed = reject;
      this.#closeStore().then(resolve, reject);
    });
    if (timeout === undefined) return this.#closed;

    const allowed = Math.min(Math.max(timeout, LEAST_TIME_TO_CLOSE), LONGEST_TIMEOUT);
    const timer = setTimeout(() => {
      const failure = storeFailure(this.#writing ? 'written' : 'closed', `it gave no answer within ${allowed} ms`);
      this.stop(failure);
      this.#rejectClosed!(failure);
    }, allowed);
    return this.#closed.finally(() => clearTimeout(timer));
  }

  async #closeStore(): Promise<void> {
    await this.#writes;
    try {
      await this.#store.close?.();
    } catch (cause) {
      throw storeFailure('closed', cause);
    }
  }

  async #write(): Promise<void> {
    try {
      while (this.#stale && !this.#failure) {
        this.#stale = false;
        const changes = this.take();
        if (!changes) break;
        const held = this.#held.splice(0);
        const flushed = this.#flushes.length;
        if (changes.length > 0 || this.#source.hasHistory()) await this.#store.write(changes);
        for (const { resolve } of this.#flushes.splice(0, flushed)) resolve();
        if (held.length > 0) this.#source.release(held);
      }
      this.#writing = false;
      this.#source.caughtUp();
    } catch (cause) {
      this.#writing = false;
      // If the core trapped while it gave its changes, the engine has stopped already, and the store is not at fault.
      if (this.#failure && cause === this.#failure) return;
      this.#source.failed(storeFailure('written', cause));
    }
  }
}

export function storeFailure(verb: 'read' | 'written' | 'closed', cause: unknown): EngineError {
  return new EngineError('STORE_FAILED', `the store cannot be ${verb}: ${messageOf(cause)}`, { cause });
}
