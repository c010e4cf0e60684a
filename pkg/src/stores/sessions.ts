// One store object may serve several engines, so what it knows of each is kept by that engine's session.
import { mismatch } from '../check.js';
import type { StoreSession } from '../types/options.js';
import type { Duration } from '../types/values.js';

export class Sessions<State> {
  readonly #states = new WeakMap<StoreSession, State>();
  #latest?: State;

  set(session: StoreSession | undefined, state: State): State {
    if (session) this.#states.set(session, state);
    this.#latest = state;
    return state;
  }

  /** A caller that passes on no session, such as a wrapper around the store, is taken for the one that loaded last. */
  get(session: StoreSession | undefined): State | undefined {
    return (session && this.#states.get(session)) ?? this.#latest;
  }
}

/** Only an engine can read a duration that is written as text. */
export function millisecondsOf(duration: Duration, name: string, session: StoreSession | undefined): number {
  if (typeof duration === 'number') return duration;
  if (!session) throw mismatch(name, 'a number of milliseconds when load() gets no session', duration);
  return session.milliseconds(duration, name);
}
