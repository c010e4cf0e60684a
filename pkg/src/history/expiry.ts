// Removes the instances that ended longer ago than `keep`, a few in each write.
import { LONGEST_TIMEOUT, type TimeSource } from '../clock.js';
import type { Link } from '../link.js';
import type { Timer } from '../platform.js';
import type { HistoryWrite } from '../types/history.js';
import type { InstanceSummary } from '../types/queries.js';

const BATCH = 100;
/** An instance may stay this much longer, so that one write can remove many. No call shows it in that time. */
const GRACE = 60_000;

/** What expiry needs of its engine. */
export interface ExpiryHost {
  link: Link;
  clock: TimeSource;
  /** The first to end, among all that have ended so far. */
  oldest(limit: number): Promise<InstanceSummary[]>;
  remove(removals: HistoryWrite['removals']): Promise<void>;
  /** Is called when a sweep has ended. */
  rested(): void;
  onError(error: unknown): void;
}

export class Expiry {
  readonly #host: ExpiryHost;
  readonly #keep: number;
  /** When the next sweep is due. A store may hold anything, so the first is due at once. */
  #due = -Infinity;
  #isSweeping = false;
  #timer?: { timer: Timer; due: number };

  constructor(keep: number, host: ExpiryHost) {
    this.#keep = keep;
    this.#host = host;
  }

  get busy(): boolean {
    return this.#isSweeping;
  }

  /** When a host should wake the engine. A sweep may be cut short, so while there is one that is soon. */
  get nextWake(): number {
    return this.#isSweeping ? this.#host.clock.now() + GRACE : Math.max(this.#due, this.#host.clock.now());
  }

  /** What ended at this time or before has expired. */
  get cutoff(): number {
    return Math.max(this.#host.clock.now() - this.#keep, Number.MIN_SAFE_INTEGER);
  }

  noteEnd(time: number): void {
    this.#due = Math.min(this.#due, time + this.#keep + GRACE);
  }

  check(): void {
    if (this.#isSweeping || !this.#host.link.isOpen) return;
    if (this.#host.clock.now() >= this.#due) void this.#sweep();
    else this.#setTimer();
  }

  close(): void {
    if (this.#timer) this.#host.link.timers.clear(this.#timer.timer);
    this.#timer = undefined;
  }

  async #sweep(): Promise<void> {
    const host = this.#host;
    this.#isSweeping = true;
    this.#due = Infinity;
    try {
      while (host.link.isOpen && (await this.#removeBatch())) {
        // A store may answer at once, and other work needs its turn.
        await new Promise<void>((resolve) => {
          host.link.timers.set(resolve, 0);
          host.link.timers.renew();
        });
      }
    } catch (error) {
      if (host.link.isOpen) host.onError(error);
      this.#due = Math.min(this.#due, host.clock.now() + GRACE);
    }
    this.#isSweeping = false;
    if (host.link.isOpen) this.#setTimer();
    host.rested();
  }

  /** Says whether more may have expired. */
  async #removeBatch(): Promise<boolean> {
    const oldest = await this.#host.oldest(BATCH);
    const endedBy = this.cutoff;
    const expired = oldest.filter(({ endedAt }) => endedAt! <= endedBy);
    if (expired.length > 0) await this.#host.remove(expired.map(({ id }) => ({ instanceId: id, endedBy })));
    const firstKept = oldest[expired.length];
    if (firstKept) this.noteEnd(firstKept.endedAt!);
    return expired.length === BATCH;
  }

  /** Other clocks are driven from outside. */
  #setTimer(): void {
    const { clock, link } = this.#host;
    const due = this.#due;
    if (!clock.isSystem || link.timers.endWithRequest || due === Infinity || due === this.#timer?.due) return;
    this.close();
    const ring = (): void => {
      this.#timer = undefined;
      this.check();
    };
    const timer = link.timers.set(ring, Math.min(due - clock.now(), LONGEST_TIMEOUT));
    // Expiry alone does not keep a process alive.
    (timer as { unref?(): void }).unref?.();
    this.#timer = { timer, due };
  }
}
