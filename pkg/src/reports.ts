// Reads the JSON that the core sends. A large value is sent once, as text, and is parsed only when somebody reads it.
import { EventReader, type Batch, type MemoryView } from './events.js';
import type { EngineEvent } from './types/events.js';
import type { InstanceSummary, UserTask } from './types/queries.js';
import type { Diagnostic, Variables } from './types/values.js';
import type { Job, Wait } from './types/work.js';

/** What happened in one run of the core. */
export interface Report {
  events?: EngineEvent[];
  jobs?: ReportedJob[];
  cancelledJobs?: string[];
  outcomes?: Outcome[];
  /** For each set of variables with large values: their JSON, by name. */
  largeValues?: Map<Variables, Map<string, string>>;
}

/** A place in the order of a list: for instances, the time and the number of the start. */
export type Cursor = [time: number, number: number];
export type Listed = [summary: InstanceSummary, cursor: Cursor];

/** A job as the core reports it. */
export type ReportedJob = Omit<Job, 'signal' | 'headers'> & Partial<Pick<Job, 'headers'>>;

/** How an instance ended. */
export interface Outcome {
  instanceId: string;
  status: 'completed' | 'terminated' | 'failed';
  variables: Variables;
  error?: Diagnostic;
  /** The core adds it if it has been asked to. */
  listed?: Listed;
}

/**
 * Says that a variable's value is the text in a slot. `set` counts the sets of variables in the order of the report.
 * `change` is the slot's new text, or what its list has gained at the end, or null if the slot has the text already.
 */
type LargeValue = [set: number, name: string, slot: number, change: string | { added: string } | null];

type JobRow = [
  id: string,
  type: string,
  instanceId: string,
  elementId: string,
  attempt: number,
  variables: Variables,
  headers: Job['headers'] | null,
  iteration: number | null,
];
type OutcomeRow = [
  instanceId: string,
  status: Outcome['status'],
  variables: Variables,
  error: Diagnostic | null,
  listed: Listed | null,
];

/** Null stands for an empty list. */
type ReportRow = [
  events: Batch | null,
  jobs: JobRow[] | null,
  cancelledJobs: string[] | null,
  outcomes: OutcomeRow[] | null,
  largeValues: LargeValue[] | null,
];

export class ReportReader {
  /** The texts of the latest large values. The core decides which goes where. */
  #slots: string[] = [];
  /** For a list that grows, its text without the closing bracket. Adding to this copies nothing, and slicing would. */
  #openLists: (string | undefined)[] = [];
  #events?: EventReader;

  open(view: MemoryView): void {
    this.#events = new EventReader(view);
  }

  report(json: string): Report {
    const [batch, jobRows, cancelledJobs, outcomeRows, large] = JSON.parse(json) as ReportRow;
    const events = batch ? this.#events!.read(batch) : undefined;
    const jobs = jobRows?.map(jobOf);
    const outcomes = outcomeRows?.map(outcomeOf);
    let largeValues;
    if (large) {
      const ofEvents = events?.map((event) => ('wait' in event ? event.wait : event));
      largeValues = this.#insert(large, [...(ofEvents ?? []), ...(jobs ?? []), ...(outcomes ?? [])]);
    }
    return { events, jobs, cancelledJobs: cancelledJobs ?? undefined, outcomes, largeValues };
  }

  tasks(json: string): { items: UserTask[]; next: Cursor | null } {
    const [items, largeValues, next] = JSON.parse(json) as [UserTask[], LargeValue[], Cursor | null];
    this.#insert(largeValues, items);
    return { items, next };
  }

  waits(json: string): Wait[] {
    const [waits, largeValues] = JSON.parse(json) as [Wait[], LargeValue[]];
    if (largeValues.length > 0) this.#insert(largeValues, waits);
    return waits;
  }

  clear(): void {
    this.#slots = [];
    this.#openLists = [];
    this.#events = undefined;
  }

  #insert(largeValues: LargeValue[], holders: object[]): Report['largeValues'] {
    const sets: Variables[] = [];
    for (const holder of holders) {
      if ('variables' in holder) sets.push(holder.variables as Variables);
    }
    const texts = new Map<Variables, Map<string, string>>();
    for (const [set, name, slot, change] of largeValues) {
      if (typeof change === 'string') {
        this.#slots[slot] = change;
        this.#openLists[slot] = undefined;
      } else if (change) {
        const open = (this.#openLists[slot] ?? this.#slots[slot]!.slice(0, -1)) + change.added;
        this.#slots[slot] = `${open}]`;
        this.#openLists[slot] = open;
      }
      const [variables, text] = [sets[set]!, this.#slots[slot]!];
      defineLazily(variables, name, text);
      texts.set(variables, (texts.get(variables) ?? new Map<string, string>()).set(name, text));
    }
    return texts;
  }
}

function jobOf([id, type, instanceId, elementId, attempt, variables, headers, iteration]: JobRow): ReportedJob {
  return {
    id,
    type,
    instanceId,
    elementId,
    attempt,
    variables,
    headers: headers ?? undefined,
    iteration: iteration ?? undefined,
  };
}

function outcomeOf([instanceId, status, variables, error, listed]: OutcomeRow): Outcome {
  return { instanceId, status, variables, error: error ?? undefined, listed: listed ?? undefined };
}

function defineLazily(variables: Variables, name: string, json: string): void {
  let parsed: { value: unknown } | undefined;
  Object.defineProperty(variables, name, {
    get() {
      parsed ??= { value: JSON.parse(json) as unknown };
      return parsed.value;
    },
    set(value: unknown) {
      parsed = { value };
    },
  });
}
