// An object's one alarm. Setting it is billed, so it is set only when it has to change.

export interface AlarmStorage {
  getAlarm(): Promise<number | null>;
  setAlarm(time: number): Promise<void>;
  deleteAlarm(): Promise<void>;
}

const YEAR = 365 * 24 * 3_600_000;

export class Alarm {
  readonly #storage: AlarmStorage;
  readonly #onError: (error: unknown) => void;
  /** What the storage holds. Infinity is no alarm, and undefined means that it is not known. */
  #time?: number;

  constructor(storage: AlarmStorage, onError: (error: unknown) => void) {
    this.#storage = storage;
    this.#onError = onError;
  }

  /** Call this when the object wakes, and when the alarm has rung. While it rings, the storage says that there is none. */
  async read(): Promise<void> {
    this.#time = undefined;
    const stored = await this.#storage.getAlarm();
    this.#time ??= stored ?? Infinity;
  }

  /** Infinity is never. There is nothing to await: the platform holds back answers until the storage has it. */
  set(time: number): void {
    const now = Date.now();
    const wanted = time === Infinity ? time : Math.min(Math.max(time, now), horizon(now));
    const isDueAlready = wanted === now && this.#time !== undefined && this.#time <= now;
    if (wanted === this.#time || isDueAlready) return;
    this.#time = wanted;
    const setting = wanted === Infinity ? this.#storage.deleteAlarm() : this.#storage.setAlarm(wanted);
    setting.catch((error: unknown) => {
      this.#time = undefined;
      this.#onError(error);
    });
  }

  /** Like `set`, but an alarm that is still to ring before then is left alone. */
  setNoLaterThan(time: number): void {
    if (this.#time !== undefined && this.#time > Date.now() && this.#time <= time) return;
    this.set(time);
  }
}

/**
 * The platform cannot hold every time that a model can name, and an alarm that rings early is simply set again. This
 * limit is one to two years ahead, and moves only once a year.
 */
function horizon(now: number): number {
  return (Math.floor(now / YEAR) + 2) * YEAR;
}
