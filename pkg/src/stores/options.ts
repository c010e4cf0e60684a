// The options that several stores take.
import { flag, rule } from '../check.js';
import { duration } from '../clock.js';
import type { Duration } from '../types/values.js';

/** Makes engines take turns at a store. */
export interface LockOptions {
  /** `createEngine` waits until no other engine holds the lock, and then holds it until it closes or dies. */
  lock?: boolean;
  /** Ends the wait for the lock: `createEngine` then rejects with `STORE_FAILED`. It has no effect after that. */
  signal?: AbortSignal;
}

/**
 * With or without these, a write is refused with `STORE_FAILED`, and changes nothing, if another engine has written
 * since this one last read or wrote.
 */
export interface OwnerOptions extends LockOptions {
  /** How soon a holder that has died loses the lock, from 100 ms to a day. The default is 10 s. */
  lease?: Duration;
}

const signal = rule<AbortSignal>('an AbortSignal', (value) => value instanceof AbortSignal);

export const lockChecks = { lock: flag, signal };
export const ownerChecks = { ...lockChecks, lease: duration };
