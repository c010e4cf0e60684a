// Stands in for workers, people and time, so that a model runs with nobody attending to it.
import type { Clock, Engine, Instance, Wait } from '../hosts/node.js';

export type Action =
  | { type: 'auto.completed'; wait: Extract<Wait, { kind: 'job' | 'user' }> }
  | { type: 'auto.skipped'; milliseconds: number };

/** It jumps, where a manual clock would stop at each occurrence of a timer start event and make an instance there. */
export class SkippingClock implements Clock {
  #time = Date.now();

  now(): number {
    return this.#time;
  }

  /** `drive` looks at the waits instead, which leave out timer start events. */
  wakeAt(): void {}

  skip(milliseconds: number): void {
    this.#time += milliseconds;
  }
}

/**
 * A round completes every open job and user task or, when there is none, skips to the next timer.
 * Resolves to false when there was more to do after the last round.
 */
export async function drive(
  engine: Engine,
  clock: SkippingClock,
  instance: Instance,
  rounds: number,
  report: (action: Action) => void,
): Promise<boolean> {
  // Completing one task may cancel another of the same round.
  const closed = new Set<string>();
  engine.subscribe((event) => void closed.add(event.waitId), { types: ['wait.closed'] });

  await engine.idle();
  for (let round = 0; ; round++) {
    closed.clear();
    const waits = engine.waiting();
    const tasks = waits.filter((wait) => wait.kind === 'job' || wait.kind === 'user');
    const due = waits.reduce((next, wait) => (wait.kind === 'timer' ? Math.min(next, wait.due) : next), Infinity);
    if (tasks.length === 0 && (due === Infinity || instance.status !== 'active')) return true;
    if (round === rounds) return false;

    if (tasks.length === 0) {
      const milliseconds = Math.max(0, due - engine.now);
      report({ type: 'auto.skipped', milliseconds });
      clock.skip(milliseconds);
      engine.tick();
      await engine.idle();
    }
    for (const wait of tasks) {
      if (closed.has(wait.id)) continue;
      report({ type: 'auto.completed', wait });
      // Unlike `complete`, this move also tells an ad-hoc sub-process that it is done.
      engine.step({ kind: 'wait', elementId: wait.elementId, waitId: wait.id });
      await engine.idle();
    }
  }
}
