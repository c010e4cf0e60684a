import type { InstanceSummary } from './queries.js';
import type { Duration } from './values.js';

/** The settings of `history`. */
export interface HistoryOptions {
  /** How long after its end an instance is kept. By default there is no limit. */
  keep?: Duration;
  /** With false, no value of a variable is kept. */
  variables?: boolean;
  /** Without a store: about how much memory the history may take. The default is 64 MiB. */
  memoryBytes?: number;
}

/**
 * What one write adds to a history, and removes from it. A store needs this only to support `history`.
 * An id can be used again once its instance has ended, so a history is divided into runs, one for each instance.
 */
export interface HistoryWrite {
  /** They come first. Each removes an id's runs up to the last that had ended by `endedBy`, or without that all. */
  removals: { instanceId: string; endedBy?: number }[];
  /** In order. */
  entries: HistoryEntry[];
}

/** Events of one instance. They begin a new run after an end, and at `instance.started`; else they add to the last run. */
export interface HistoryEntry {
  instanceId: string;
  /** There is at least one. `json` is what must be given back, and the rest is for your own queries. */
  events: { seq: number; time: number; type: string; elementId?: string; by?: string; json: string }[];
  /** Large texts that the events and the outcome refer to. Keep each once for the run. */
  values: Map<string, string>;
  /** It is there if the last event ends the run. */
  outcome?: StoredOutcome & { document: string; documentDigest: string };
}

/** How a run ended. */
export interface StoredOutcome {
  summary: InstanceSummary;
  /** The time and the number of its start. `find` sorts by these. */
  cursor: [time: number, number: number];
  json: string;
}

/**
 * Asks for outcomes, with the highest cursor first. Each must match all that is given. After a restore, runs of one id
 * may have the same cursor, and then the later run comes first.
 */
export interface HistoryQuery {
  processId?: string;
  version?: number;
  status?: InstanceSummary['status'];
  key?: string;
  /** The cursor is lower than this. */
  before: StoredOutcome['cursor'];
  /** The time of the cursor is higher than this. */
  startedAfter: number;
  endedAfter: number;
  limit: number;
}

/** All that is stored of one run. */
export interface StoredRun {
  /** The `json` of each, in order. */
  events: string[];
  values: Map<string, string>;
  outcome?: StoredOutcome & { document: string };
}
