// What an event log says of a case, in either format.
import { tidy } from '../model.js';
import type { PoolPlan, Step } from '../plan.js';
import { HOUR } from '../time/zone.js';
import type { Outcome, Run } from '../world/run.js';
import { phrase, type Phrase, type TextBuffer } from './text-buffer.js';

/** One run of an activity. */
export interface Entry {
  step: Step;
  pool: PoolPlan | undefined;
  worker: number;
  enabledAt: number;
  /** If the activity was interrupted in the queue, it has not started, and this is its end. */
  startedAt: number;
  hasStarted: boolean;
  endedAt: number;
  isCompleted: boolean;
  cost: number;
}

export interface Format {
  readonly head: string;
  readonly foot: string;
  addCase(text: TextBuffer, caseId: number, entries: Entry[], outcome: Outcome): void;
}

/** They are in the order of their starts. */
export function entriesOf({ activations }: Run, now: number): Entry[] {
  let [latest, isInOrder] = [-Infinity, true];
  const entries = activations.map(({ step, enteredAt, leftAt, isCompleted, work }): Entry => {
    const endedAt = Math.min(leftAt, now);
    const startedAt = work ? (work.startedAt ?? endedAt) : enteredAt;
    const pool = work?.pool;
    isInOrder &&= startedAt >= latest;
    latest = startedAt;
    return {
      step,
      pool,
      worker: work?.worker ?? 0,
      enabledAt: enteredAt,
      startedAt,
      hasStarted: !work || work.startedAt !== undefined,
      endedAt,
      isCompleted,
      cost: pool ? Math.round(((pool.costPerHour * work.done) / HOUR) * 10_000) / 10_000 : 0,
    };
  });
  return isInOrder ? entries : entries.sort((one, other) => one.startedAt - other.startedAt);
}

/** The names in an entry. */
export interface Names {
  activity: string;
  elementId: string;
  resource?: string;
  pool?: string;
}

/** A pool may have a million members. */
const KEPT_PHRASES = 65_536;

/** Keeps a phrase for the names of each activity and member of a pool, because escaping them is slow. */
export class NamePhrases {
  readonly #write: (names: Names) => string;
  /** By the index of the step. */
  #phrases: (Map<number, Phrase> | undefined)[] = [];
  #count = 0;

  constructor(write: (names: Names) => string) {
    this.#write = write;
  }

  of({ step, pool, worker }: Entry): Phrase {
    const member = pool ? worker * step.pools.length + step.pools.indexOf(pool) : 0;
    let known = this.#phrases[step.index]?.get(member);
    if (known) return known;
    if (this.#count++ % KEPT_PHRASES === 0) this.#phrases = [];
    const { name = '', key } = step.element;
    const resource = pool && `${pool.name} ${worker}`;
    known = phrase(this.#write({ activity: tidy(name) || key, elementId: key, resource, pool: pool?.name }));
    (this.#phrases[step.index] ??= new Map()).set(member, known);
    return known;
  }
}
