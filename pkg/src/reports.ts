// Reads what the core sends; `src/wasm/report.rs` is the other side. A large value is sent once, as text, and is parsed
// only when somebody reads it.
import { EventReader, type Batch, type MemoryView } from './events.js';
import type { Ids } from './ids.js';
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
export interface ReportedJob extends Omit<Job, 'signal' | 'headers'> {
  /** That of its wait, from which its id is made. */
  number: number;
  /** All jobs of the element share this object. */
  headers?: Readonly<Job['headers']>;
}

/** How an instance ended. */
export interface Outcome {
  /** That of the instance. */
  number: number;
  instanceId: string;
  status: 'completed' | 'terminated' | 'failed';
  variables: Variables;
  error?: Diagnostic;
  /** The core adds it if it has been asked to. */
  listed?: Listed;
}

/**
 * Says that a variable's value is the text in a slot. `set` counts the events' sets of variables, then the values.
 * `change` is the slot's new text, or what its list has gained at the end, or null if the slot has the text already.
 */
type LargeValue = [set: number, name: string, slot: number, change: string | { added: string } | null];

/** What an element's jobs share. The core sends each once, and then refers to it by its index. */
type Label = Pick<ReportedJob, 'type' | 'elementId' | 'headers'>;
type SentLabel = [type: string, elementId: string, headers: [name: string, value: string][]];
type OutcomeDetails = [error: Diagnostic | null, listed: Listed | null];
type Rest = [events: Batch | null, cancelledJobs: string[], largeValues: LargeValue[]];

/** Where each number stands in the header, in the start of any row, and in the rest of a job's and an outcome's. */
const [JOB_COUNT, OUTCOME_COUNT, VALUE_COUNT, REST, HEADER_LENGTH] = [0, 1, 2, 3, 4];
const [INSTANCE, GIVEN_ID, VARIABLES] = [0, 1, 2];
const [WAIT, LABEL, NEW_LABEL, OWN_TYPE, ATTEMPT, ITERATION, JOB_LENGTH] = [3, 4, 5, 6, 7, 8, 9];
const [STATUS, DETAILS, OUTCOME_LENGTH] = [3, 4, 5];
const NONE = -1;

const STATUSES = ['completed', 'terminated', 'failed'] as const;
const NO_VALUES: unknown[] = [];

/** Where a core's reports are read from. */
export interface ReportSource {
  view: MemoryView;
  /** Takes the JSON of the values that the report's numbers refer to. */
  values(): string;
}

export class ReportReader {
  readonly #ids: Ids;
  /** The texts of the latest large values. The core decides which goes where. */
  #slots: string[] = [];
  /** For a list that grows, its text without the closing bracket. Adding to this copies nothing, and slicing would. */
  #openLists: (string | undefined)[] = [];
  #labels: Label[] = [];
  #source?: ReportSource;
  #events?: EventReader;

  constructor(ids: Ids) {
    this.#ids = ids;
  }

  open(source: ReportSource): void {
    this.#source = source;
    this.#events = new EventReader(source.view);
  }

  /** Call this before the core makes another report. */
  report(address: number): Report {
    const source = this.#source!;
    const header = address / Float64Array.BYTES_PER_ELEMENT;
    // A call of the core may make its memory grow, which empties a view. So the lasting one is taken after the calls.
    this.#ids.prepare();
    const values = source.view()[header + VALUE_COUNT] === 0 ? NO_VALUES : (JSON.parse(source.values()) as unknown[]);
    const numbers = source.view();
    const rest = numbers[header + REST]!;
    const jobCount = numbers[header + JOB_COUNT]!;
    const outcomeCount = numbers[header + OUTCOME_COUNT]!;

    const report: Report = {
      events: undefined,
      jobs: jobCount === 0 ? undefined : new Array<ReportedJob>(jobCount),
      cancelledJobs: undefined,
      outcomes: outcomeCount === 0 ? undefined : new Array<Outcome>(outcomeCount),
      largeValues: undefined,
    };
    let row = header + HEADER_LENGTH;
    for (let at = 0; at < jobCount; at++, row += JOB_LENGTH) report.jobs![at] = this.#job(numbers, row, values);
    for (let at = 0; at < outcomeCount; at++, row += OUTCOME_LENGTH) {
      report.outcomes![at] = this.#outcome(numbers, row, values);
    }
    if (rest !== NONE) this.#addRest(report, values[rest] as Rest, values);
    return report;
  }

  tasks(json: string): { items: UserTask[]; next: Cursor | null } {
    const [items, largeValues, next] = JSON.parse(json) as [UserTask[], LargeValue[], Cursor | null];
    this.#insert(largeValues, setsOf(items));
    return { items, next };
  }

  waits(json: string): Wait[] {
    const [waits, largeValues] = JSON.parse(json) as [Wait[], LargeValue[]];
    if (largeValues.length > 0) this.#insert(largeValues, setsOf(waits));
    return waits;
  }

  clear(): void {
    this.#slots = [];
    this.#openLists = [];
    this.#labels = [];
    this.#source = this.#events = undefined;
  }

  #job(numbers: Float64Array, row: number, values: unknown[]): ReportedJob {
    const newLabel = numbers[row + NEW_LABEL]!;
    if (newLabel !== NONE) this.#labels[numbers[row + LABEL]!] = labelOf(values[newLabel] as SentLabel);
    const { type, elementId, headers } = this.#labels[numbers[row + LABEL]!]!;
    const number = numbers[row + WAIT]!;
    const ownType = numbers[row + OWN_TYPE]!;
    const iteration = numbers[row + ITERATION]!;
    return {
      number,
      id: this.#ids.wait(number),
      type: ownType === NONE ? type : (values[ownType] as string),
      instanceId: this.#instanceId(numbers, row, values),
      elementId,
      attempt: numbers[row + ATTEMPT]!,
      variables: variablesOf(numbers, row, values),
      headers,
      iteration: iteration === NONE ? undefined : iteration,
    };
  }

  #outcome(numbers: Float64Array, row: number, values: unknown[]): Outcome {
    const index = numbers[row + DETAILS]!;
    const details = index === NONE ? undefined : (values[index] as OutcomeDetails);
    return {
      number: numbers[row + INSTANCE]!,
      instanceId: this.#instanceId(numbers, row, values),
      status: STATUSES[numbers[row + STATUS]!]!,
      variables: variablesOf(numbers, row, values),
      error: details?.[0] ?? undefined,
      listed: details?.[1] ?? undefined,
    };
  }

  #instanceId(numbers: Float64Array, row: number, values: unknown[]): string {
    const given = numbers[row + GIVEN_ID]!;
    return given === NONE ? this.#ids.instance(numbers[row + INSTANCE]!) : (values[given] as string);
  }

  #addRest(report: Report, [batch, cancelledJobs, large]: Rest, values: unknown[]): void {
    if (batch) report.events = this.#events!.read(batch);
    if (cancelledJobs.length > 0) report.cancelledJobs = cancelledJobs;
    if (large.length === 0) return;
    const holders = report.events?.map((event) => ('wait' in event ? event.wait : event));
    report.largeValues = this.#insert(large, setsOf(holders ?? []).concat(values as Variables[]));
  }

  #insert(largeValues: LargeValue[], sets: Variables[]): Report['largeValues'] {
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

function labelOf([type, elementId, headers]: SentLabel): Label {
  return { type, elementId, headers: headers.length === 0 ? undefined : Object.fromEntries(headers) };
}

function variablesOf(numbers: Float64Array, row: number, values: unknown[]): Variables {
  const index = numbers[row + VARIABLES]!;
  return index === NONE ? {} : (values[index] as Variables);
}

function setsOf(holders: object[]): Variables[] {
  const sets: Variables[] = [];
  for (const holder of holders) {
    if ('variables' in holder) sets.push(holder.variables as Variables);
  }
  return sets;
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
