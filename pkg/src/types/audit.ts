/** Who made a call, and why. Its events say so. The engine checks no permission. */
export interface Actor {
  by?: string;
  reason?: string;
}

/** An error that a handler threw, or one that led to it. */
export interface Cause {
  /** Such as `TypeError`. */
  name?: string;
  /** Such as `ECONNREFUSED` or `JOB_TIMED_OUT`. */
  code?: string;
  message: string;
}

/** A rule of a decision table that matched. */
export interface MatchedRule {
  /** The decision that was asked for, or one that it requires. */
  decisionId: string;
  /** Its place in its table, from 1. */
  number: number;
  id?: string;
}
