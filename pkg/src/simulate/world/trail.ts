// Reads the rows in which the core tells what a command has set off. `src/outbox/trail.rs` describes them.
import type { Diagnostic } from '../../public.js';

/** Stands for no track, iteration or caller. */
export const NONE = -1;

const WAIT_KINDS = [
  'pause',
  'choiceOfOne',
  'choiceOfSeveral',
  'selection',
  'timer',
  'condition',
  'trigger',
  'join',
  'other',
] as const;

/** A wait as the core names it: it and its track by their slots, and the elements by their places. */
export interface Wait {
  slot: number;
  kind: (typeof WAIT_KINDS)[number];
  track: number;
  iteration: number;
  /** The flows of a choice, or the elements that an ad-hoc sub-process can start. */
  offers: readonly number[];
}

/** It must give no command before `caughtUp`, because that would overwrite the rows. */
export interface Follower {
  started(instance: number, process: number, caller: number): void;
  ended(instance: number, isTerminated: boolean, failure: Diagnostic | undefined): void;
  stuck(instance: number): void;
  entered(instance: number, node: number, track: number): void;
  left(instance: number, track: number, isCompleted: boolean): void;
  flowTaken(instance: number, flow: number): void;
  opened(instance: number, node: number, wait: Wait): void;
  closed(wait: number, isResolved: boolean): void;
  caughtUp(): void;
}

const STARTED = 0;
const ENDED = 1;
const STUCK = 2;
const ENTERED = 3;
const COMPLETED = 4;
const CANCELLED = 5;
const FLOW_TAKEN = 6;
const OPENED = 7;
const RESOLVED = 8;
const WITHDRAWN = 9;

/** The statuses with which an instance can end, beside 0 for completed. */
const TERMINATED = 1;
const FAILED = 2;

const NO_OFFERS: readonly number[] = [];

export function readTrail(
  numbers: Int32Array,
  from: number,
  to: number,
  failures: Diagnostic[],
  follower: Follower,
): void {
  let failed = 0;
  for (let at = from; at < to;) {
    const row = numbers[at++]!;
    const subject = numbers[at++]!;
    switch (row) {
      case ENTERED:
        follower.entered(subject, numbers[at++]!, numbers[at++]!);
        break;
      case COMPLETED:
      case CANCELLED:
        follower.left(subject, numbers[at++]!, row === COMPLETED);
        break;
      case FLOW_TAKEN:
        follower.flowTaken(subject, numbers[at++]!);
        break;
      case OPENED: {
        const node = numbers[at++]!;
        const track = numbers[at++]!;
        const slot = numbers[at++]!;
        const kind = WAIT_KINDS[numbers[at++]!]!;
        const iteration = numbers[at++]!;
        const count = numbers[at++]!;
        follower.opened(subject, node, { slot, kind, track, iteration, offers: listAt(numbers, at, count) });
        at += count;
        break;
      }
      case STARTED:
        follower.started(subject, numbers[at++]!, numbers[at++]!);
        break;
      case ENDED: {
        const status = numbers[at++]!;
        follower.ended(subject, status === TERMINATED, status === FAILED ? failures[failed++] : undefined);
        break;
      }
      case STUCK:
        follower.stuck(subject);
        break;
      case RESOLVED:
      case WITHDRAWN:
        follower.closed(subject, row === RESOLVED);
    }
  }
}

function listAt(numbers: Int32Array, from: number, count: number): readonly number[] {
  if (count === 0) return NO_OFFERS;
  const list: number[] = [];
  for (let at = from; at < from + count; at++) list.push(numbers[at]!);
  return list;
}
