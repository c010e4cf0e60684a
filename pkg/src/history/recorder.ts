// Makes the entries of a history from the core's reports.
import type { Link } from '../link.js';
import type { Listed, Report } from '../reports.js';
import type { EngineEvent } from '../types/events.js';
import type { HistoryEntry } from '../types/history.js';
import type { Diagnostic, Variables } from '../types/values.js';
import { Encoder } from './texts.js';

type Document = { document: string; documentDigest: string };
type Ending = { variables: Variables; error?: Diagnostic };

/** The live instances, by id. */
export type Census = Map<string, { listed: Listed; document: Document }>;

export const END_TYPES = new Set(['instance.completed', 'instance.terminated', 'instance.failed']);

export class Recorder {
  readonly #link: Link;
  readonly #encoder: Encoder;
  /** By the version and the id of a process. */
  readonly #documents = new Map<string, Document>();
  #entries: HistoryEntry[] = [];
  /** Those of the entries that have no end yet, by the id of their instance. */
  readonly #open = new Map<string, HistoryEntry>();

  constructor(link: Link, keepsVariables: boolean) {
    this.#link = link;
    this.#encoder = new Encoder((text) => link.core.digest(text), keepsVariables);
  }

  take(): HistoryEntry[] {
    this.#open.clear();
    return this.#entries.splice(0);
  }

  /** Call this before the listeners get the events, which they may change. */
  note({ events = [], outcomes = [], largeValues }: Report): void {
    let ended = 0;
    for (const event of events) {
      if (!('instanceId' in event)) continue;
      const entry = this.#add(event.instanceId, event, largeValues);
      if (!END_TYPES.has(event.type)) continue;
      // The outcomes are in the order of the events that end them.
      const { listed, variables, error } = outcomes[ended++]!;
      this.#end(entry, listed!, this.#documentOf(listed!), { variables, error }, largeValues);
    }
  }

  /** A version's number may come to stand for another document. */
  forgetDocuments(): void {
    this.#documents.clear();
  }

  census(): Census {
    const census: Census = new Map();
    let after: unknown;
    do {
      const [page, next] = JSON.parse(this.#link.core.find(JSON.stringify({ after }), 10_000)) as [Listed[], unknown];
      for (const listed of page) census.set(listed[0].id, { listed, document: this.#documentOf(listed) });
      after = next;
    } while (after);
    return census;
  }

  /** A restore rewrites no history. It ends the instances that it has discarded, and is noted in those that it holds. */
  noteRestore(before: Census): void {
    this.forgetDocuments();
    const after = this.census();
    const [seq, time] = [this.#link.core.lastSeq(), this.#link.core.now()];
    for (const [instanceId, { listed, document }] of before) {
      const [summary, cursor] = listed;
      if (after.get(instanceId)?.listed[1].join() === cursor.join()) continue;
      const error = { code: 'DISCARDED', message: 'a restored snapshot does not have the instance' };
      const entry = this.#add(instanceId, { type: 'instance.failed', seq, time, instanceId, error });
      const ended: Listed = [{ ...summary, status: 'failed', endedAt: time, incidents: 0 }, cursor];
      this.#end(entry, ended, document, { variables: {}, error });
    }
    for (const instanceId of after.keys()) this.#add(instanceId, { type: 'engine.restored', seq, time });
  }

  #add(instanceId: string, event: EngineEvent, largeValues?: Report['largeValues']): HistoryEntry {
    let entry = this.#open.get(instanceId);
    if (!entry) {
      entry = { instanceId, events: [], values: new Map() };
      this.#entries.push(entry);
      this.#open.set(instanceId, entry);
    }
    const { seq, time, type, actor } = event;
    let elementId = 'elementId' in event ? event.elementId : undefined;
    if ('wait' in event) elementId = event.wait.elementId;
    const json = this.#encoder.encode(event, entry.values, largeValues);
    entry.events.push({ seq, time, type, elementId, by: actor?.by, json });
    return entry;
  }

  #end(
    entry: HistoryEntry,
    [summary, cursor]: Listed,
    document: Document,
    ending: Ending,
    largeValues?: Report['largeValues'],
  ): void {
    entry.outcome = { summary, cursor, ...document, json: this.#encoder.encode(ending, entry.values, largeValues) };
    this.#open.delete(entry.instanceId);
  }

  #documentOf([{ processId, version }]: Listed): Document {
    const key = `${version} ${processId}`;
    let known = this.#documents.get(key);
    if (!known) {
      const document = this.#link.core.document(processId, version)!;
      known = { document, documentDigest: this.#link.core.digest(document) };
      this.#documents.set(key, known);
    }
    return known;
  }
}
