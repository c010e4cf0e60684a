// An engine's history: what is on its way to the store, and the way back from there.
import type { TimeSource } from '../clock.js';
import { invalid } from '../errors.js';
import { storeFailure } from '../journal.js';
import type { Link } from '../link.js';
import type { Listed, Report } from '../reports.js';
import type { HistoryOptions, HistoryQuery, HistoryWrite, StoredRun } from '../types/history.js';
import type { Store } from '../types/options.js';
import { Expiry } from './expiry.js';
import { MemoryHistory } from './memory.js';
import { Recorder } from './recorder.js';

const METHODS = ['findHistory', 'readHistory', 'oldestHistory'] as const;
const DEFAULT_MEMORY_BYTES = 64 * 2 ** 20;

export type HistoryReader = Required<Pick<Store, (typeof METHODS)[number]>>;

/** What a history needs of its engine. */
export interface HistoryHost {
  link: Link;
  clock: TimeSource;
  /** Without one, the history is kept in memory. */
  store?: HistoryReader;
  flush(): Promise<void>;
  /** Is called when expiry has done its work for now. */
  rested(this: void): void;
  onError(this: void, error: unknown): void;
}

export function checkStore(store: Store | undefined, { memoryBytes }: HistoryOptions): void {
  if (!store) return;
  const missing = METHODS.filter((name) => typeof store[name] !== 'function');
  if (missing.length > 0) {
    const message = `options.history needs a store that can keep one, and this store lacks ${missing.join(', ')}`;
    throw invalid(message, 'options.history');
  }
  const option = 'options.history.memoryBytes';
  if (memoryBytes !== undefined) throw invalid(`${option} is for an engine without a store`, option);
}

export class History {
  readonly recorder: Recorder;
  /** There is none without `keep`. */
  expiry?: Expiry;
  readonly #options: HistoryOptions;
  readonly #host: HistoryHost;
  readonly #memory?: MemoryHistory;
  readonly #reader: HistoryReader;
  #removals: HistoryWrite['removals'] = [];
  /** What the write under way must hold. */
  #write?: HistoryWrite;
  #wasAskedFor = false;

  constructor(options: HistoryOptions, host: HistoryHost) {
    this.#options = options;
    this.#host = host;
    this.recorder = new Recorder(host.link, options.variables !== false);
    this.#reader = host.store ?? (this.#memory = new MemoryHistory(options.memoryBytes ?? DEFAULT_MEMORY_BYTES));
  }

  /** Call this once the core is there. */
  open(): void {
    const { link } = this.#host;
    const { keep = Infinity } = this.#options;
    link.core.summarizeOutcomes();
    if (keep === Infinity) return;
    this.expiry = new Expiry(link.milliseconds(keep, 'options.history.keep'), {
      ...this.#host,
      oldest: (limit) => this.#read((reader) => reader.oldestHistory(limit)),
      remove: (removals) => this.remove(removals),
    });
  }

  note(report: Report): void {
    this.recorder.note(report);
    if (report.outcomes) this.expiry?.noteEnd(this.#host.link.time);
    this.#keepInMemory();
  }

  /** Runs an action that replaces the core's state. */
  aroundRestore(restore: () => void): void {
    const before = this.recorder.census();
    restore();
    this.recorder.noteRestore(before);
    this.expiry?.noteEnd(this.#host.link.time);
    this.#keepInMemory();
  }

  /** Adds all that has been noted to the next write. Call it whenever that write takes the core's changes. */
  take(): void {
    const [removals, entries] = [this.#removals.splice(0), this.recorder.take()];
    if (removals.length + entries.length === 0) return;
    const earlier = this.#write ?? { removals: [], entries: [] };
    this.#write = { removals: earlier.removals.concat(removals), entries: earlier.entries.concat(entries) };
  }

  get needsWrite(): boolean {
    return this.#write !== undefined;
  }

  /** For the store. */
  currentWrite(): HistoryWrite | undefined {
    this.#wasAskedFor = true;
    return this.#write;
  }

  /** Call this when the store has answered a write. */
  written(): void {
    if (this.#write && !this.#wasAskedFor) {
      throw new Error('its write did not call session.history(); a wrapper around a store must pass the session on');
    }
    this.#write = undefined;
    this.#wasAskedFor = false;
  }

  async remove(removals: HistoryWrite['removals']): Promise<void> {
    this.#host.link.refuseIfClosed();
    this.#removals.push(...removals);
    this.#keepInMemory();
    await this.#host.flush();
  }

  async find(query: Omit<HistoryQuery, 'endedAfter'>): Promise<Listed[]> {
    const found = await this.#read((reader) => reader.findHistory({ ...query, endedAfter: this.#cutoff }));
    return found.map(({ summary, cursor }) => [{ ...summary }, cursor]);
  }

  async lastRun(instanceId: string): Promise<StoredRun | undefined> {
    const run = await this.#read((reader) => reader.readHistory(instanceId));
    const hasExpired = run?.outcome !== undefined && run.outcome.summary.endedAt! <= this.#cutoff;
    return hasExpired ? undefined : run;
  }

  get #cutoff(): number {
    return this.expiry?.cutoff ?? Number.MIN_SAFE_INTEGER;
  }

  /** The answer holds all that happened before the call. A read that fails does not stop the engine. */
  async #read<T>(read: (reader: HistoryReader) => T | Promise<T>): Promise<T> {
    await this.#host.flush();
    this.#host.link.refuseIfClosed();
    try {
      return await read(this.#reader);
    } catch (cause) {
      throw storeFailure('read', cause);
    }
  }

  #keepInMemory(): void {
    this.#memory?.apply({ removals: this.#removals.splice(0), entries: this.recorder.take() });
  }
}
