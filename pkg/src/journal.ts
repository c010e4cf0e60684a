// Writes what has changed to the store, one write at a time, and holds back whatever must not come before that write.
import { EngineError, messageOf } from './errors.js';
import type { Store } from './types/options.js';

export type Change = [key: string, value: string | null];

/** What the journal needs of its engine. */
export interface Source {
  /** Undefined while listeners have yet to hear of them. */
  changes(): Change[] | undefined;
  /** Runs actions that were held back. */
  release(actions: (() => void)[]): void;
  /** The store has everything. */
  rested(): void;
  failed(error: EngineError): void;
}

export class Journal {
  readonly #store: Store;
  readonly #source: Source;
  /** They wait for changes that are not taken yet. */
  #held: (() => void)[] = [];
  #flushes: { resolve: () => void; reject: (error: unknown) => void }[] = [];
  #failure?: EngineError;
  #writing = false;
  #stale = false;

  constructor(store: Store, source: Source) {
    this.#store = store;
    this.#source = source;
  }

  get busy(): boolean {
    return this.#writing;
  }

  /** Something may have changed. The commands of one task share a write. */
  note(): void {
    this.#stale = true;
    if (this.#writing || this.#failure) return;
    this.#writing = true;
    queueMicrotask(() => void this.#write());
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

  async #write(): Promise<void> {
    try {
      while (this.#stale) {
        this.#stale = false;
        const changes = this.#source.changes();
        if (!changes) break;
        const held = this.#held.splice(0);
        const flushed = this.#flushes.length;
        if (changes.length > 0) await this.#store.write(changes);
        for (const { resolve } of this.#flushes.splice(0, flushed)) resolve();
        if (held.length > 0) this.#source.release(held);
      }
      this.#writing = false;
      this.#source.rested();
    } catch (cause) {
      this.#writing = false;
      this.#failure = storeFailure('written', cause);
      this.#source.failed(this.#failure);
      for (const { reject } of this.#flushes.splice(0)) reject(this.#failure);
    }
  }
}

export function storeFailure(verb: 'read' | 'written', cause: unknown): EngineError {
  return new EngineError('STORE_FAILED', `the store cannot be ${verb}: ${messageOf(cause)}`, { cause });
}
