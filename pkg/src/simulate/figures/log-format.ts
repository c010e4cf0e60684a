// What both formats of an event log share.
import { tidy } from '../model.js';
import { Slots } from '../lists/slots.js';
import { HOUR } from '../time/zone.js';
import type { Activation, Outcome } from '../world/run.js';
import { phrase, type Phrase, type TextBuffer } from './text-buffer.js';

export interface Format {
  readonly head: string;
  readonly foot: string;
  /** The activations are in the order of their starts. */
  addCase(text: TextBuffer, caseId: number, activations: Activation[], outcome: Outcome): void;
}

/** It is missing if the activity was interrupted in the queue. */
export const startOf = ({ work, enteredAt }: Activation): number | undefined => (work ? work.startedAt : enteredAt);

export function costOf({ work }: Activation): number {
  return work?.pool ? Math.round(((work.pool.costPerHour * work.done) / HOUR) * 10_000) / 10_000 : 0;
}

/** The names that go with one run of an activity. */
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
  /** By the index of the step, and then by a number for the member. */
  #phrases = new Slots<Map<number, Phrase>>();
  #count = 0;

  constructor(write: (names: Names) => string) {
    this.#write = write;
  }

  of(activation: Activation): Phrase {
    const { step, work } = activation;
    const member = work?.pool ? work.worker * step.pools.length + step.pools.indexOf(work.pool) : 0;
    return this.#phrases.get(step.index)?.get(member) ?? this.#add(activation, member);
  }

  #add({ step, work }: Activation, member: number): Phrase {
    if (++this.#count % KEPT_PHRASES === 0) this.#phrases = new Slots();
    const { name = '', key } = step.element;
    const pool = work?.pool?.name;
    const resource = pool === undefined ? undefined : `${pool} ${work!.worker}`;
    const made = phrase(this.#write({ activity: tidy(name) || key, elementId: key, resource, pool }));
    this.#phrases.set(step.index, (this.#phrases.get(step.index) ?? new Map<number, Phrase>()).set(member, made));
    return made;
  }
}
