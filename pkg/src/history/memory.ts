// The history of an engine without a store. When it is full, it drops the instances that ended first, and after those
// the events of the oldest live ones.
import type { HistoryEntry, HistoryQuery, HistoryWrite, StoredOutcome, StoredRun } from '../types/history.js';
import type { InstanceSummary } from '../types/queries.js';
import { OutcomeLists } from './outcomes.js';

/** About what a run and a text take beside their characters, which take up to two bytes each. */
const BYTES = { run: 1000, text: 50, character: 2 };

const bytesOf = (text: string): number => BYTES.text + text.length * BYTES.character;

interface Run extends StoredRun {
  instanceId: string;
  bytes: number;
  outcome?: HistoryEntry['outcome'];
}

export class MemoryHistory {
  readonly #limit: number;
  #bytes = 0;
  /** The runs of each id, oldest first. */
  readonly #runs = new Map<string, Set<Run>>();
  readonly #last = new Map<string, Run>();
  /** In the order of their starts. */
  readonly #live = new Set<Run>();
  /** In the order of their ends. */
  readonly #ended = new Set<Run>();
  readonly #outcomes = new OutcomeLists();
  /** How many outcomes hold each document, by its digest. */
  readonly #documents = new Map<string, number>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  apply({ removals, entries }: HistoryWrite): void {
    for (const { instanceId, endedBy } of removals) {
      for (const run of this.#runs.get(instanceId) ?? []) {
        if (endedBy === undefined || (run.outcome && run.outcome.summary.endedAt! <= endedBy)) this.#remove(run);
      }
    }
    for (const entry of entries) this.#add(entry);
    if (this.#bytes > this.#limit) this.#makeRoom();
  }

  findHistory(query: HistoryQuery): StoredOutcome[] {
    return this.#outcomes.find(query);
  }

  readHistory(instanceId: string): StoredRun | undefined {
    return this.#last.get(instanceId);
  }

  oldestHistory(limit: number): InstanceSummary[] {
    const oldest: InstanceSummary[] = [];
    for (const { outcome } of this.#ended) {
      if (oldest.push(outcome!.summary) === limit) break;
    }
    return oldest;
  }

  #add({ instanceId, events, values, outcome }: HistoryEntry): void {
    let run = this.#last.get(instanceId);
    let bytes = 0;
    if (!run || run.outcome) {
      run = { instanceId, bytes: 0, events: [], values: new Map() };
      bytes += BYTES.run;
      this.#last.set(instanceId, run);
      this.#runs.set(instanceId, (this.#runs.get(instanceId) ?? new Set<Run>()).add(run));
      this.#live.add(run);
    }
    for (const { json } of events) {
      run.events.push(json);
      bytes += bytesOf(json);
    }
    for (const [digest, text] of values) {
      if (!run.values.has(digest)) bytes += bytesOf(text);
      run.values.set(digest, text);
    }
    if (outcome) {
      run.outcome = outcome;
      bytes += bytesOf(outcome.json);
      this.#live.delete(run);
      this.#ended.add(run);
      this.#outcomes.add(outcome);
      this.#countDocument(outcome, 1);
    }
    run.bytes += bytes;
    this.#bytes += bytes;
  }

  /** It frees a sixteenth more than it must, because finding the first of a set is slow after many deletions. */
  #makeRoom(): void {
    const goal = this.#limit - this.#limit / 16;
    for (const runs of [this.#ended, this.#live]) {
      for (const run of runs) {
        if (this.#bytes <= goal) return;
        this.#remove(run);
      }
    }
  }

  #remove(run: Run): void {
    const { instanceId, outcome } = run;
    const runs = this.#runs.get(instanceId)!;
    runs.delete(run);
    if (runs.size === 0) this.#runs.delete(instanceId);
    if (this.#last.get(instanceId) === run) this.#last.delete(instanceId);
    this.#live.delete(run);
    this.#ended.delete(run);
    this.#bytes -= run.bytes;
    if (!outcome) return;
    this.#outcomes.delete(outcome);
    this.#countDocument(outcome, -1);
  }

  #countDocument({ document, documentDigest }: NonNullable<Run['outcome']>, change: 1 | -1): void {
    const before = this.#documents.get(documentDigest) ?? 0;
    const after = before + change;
    if (after === 0) this.#documents.delete(documentDigest);
    else this.#documents.set(documentDigest, after);
    if (before === 0 || after === 0) this.#bytes += change * bytesOf(document);
  }
}
