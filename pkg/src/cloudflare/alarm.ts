// An object's one alarm.

export interface AlarmStorage {
  setAlarm(time: number): Promise<void>;
  deleteAlarm(): Promise<void>;
}

/** The platform cannot hold every time that a model can name. An alarm that rings early is simply set again. */
const HORIZON = 365 * 24 * 3_600_000;

export class Alarm {
  readonly #storage: AlarmStorage;
  readonly #onError: (error: unknown) => void;
  /** NaN, which equals nothing, while it is not known. */
  #time = NaN;

  constructor(storage: AlarmStorage, onError: (error: unknown) => void) {
    this.#storage = storage;
    this.#onError = onError;
  }

  /** Infinity is never. There is nothing to await: the platform holds back answers until the storage has it. */
  set(time: number): void {
    if (time === this.#time) return;
    this.#time = time;
    const now = Date.now();
    const within = Math.min(Math.max(time, now), now + HORIZON);
    (time === Infinity ? this.#storage.deleteAlarm() : this.#storage.setAlarm(within)).catch((error: unknown) => {
      this.forget();
      this.#onError(error);
    });
  }

  forget(): void {
    this.#time = NaN;
  }
}
