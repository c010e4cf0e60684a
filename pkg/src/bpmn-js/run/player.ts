// Keeps the engine in time with the animation: the next step comes when every travelling token has arrived.
import type { Run } from './run.js';

/** Tokens beyond these arrive without being shown on the way. */
const MAX_TRAVELS = 100;
/** The shortest step, in milliseconds at normal speed. */
const MIN_STEP = 150;
/** A longer gap between frames means that the page was hidden or busy, and is not made up for. */
const MAX_FRAME = 100;

export interface Travel {
  flowId: string;
  instanceId: string;
  /** In milliseconds at normal speed, like `elapsed`. */
  duration: number;
  elapsed: number;
}

export interface Audience {
  /** The tokens have moved a little. */
  frame(): void;
  /** A token has arrived, or a step was taken. */
  changed(): void;
}

export class Player {
  travels: Travel[] = [];
  playing = true;
  #sinceStep = 0;
  #request?: number;

  constructor(
    readonly run: Run,
    readonly settings: { readonly speed: number },
    readonly audience: Audience,
  ) {}

  send(flowId: string, instanceId: string, length: number): void {
    const duration = Math.min(Math.max(length * 4, 350), 1200);
    if (this.travels.length < MAX_TRAVELS) this.travels.push({ flowId, instanceId, duration, elapsed: 0 });
  }

  step(): void {
    this.travels = [];
    this.#sinceStep = 0;
    if (this.run.canStep) this.run.step();
  }

  /** Asks for frames for as long as something moves. */
  wake(last?: number): void {
    if (this.travels.length === 0 && !(this.playing && this.run.canStep)) return;
    this.#request ??= requestAnimationFrame((now) => {
      this.#request = undefined;
      this.#advance(Math.min(now - (last ?? now), MAX_FRAME) * this.settings.speed);
      this.wake(now);
    });
  }

  stop(): void {
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = undefined;
    this.travels = [];
    this.playing = false;
  }

  #advance(time: number): void {
    const count = this.travels.length;
    this.#sinceStep += time;
    this.travels = this.travels.filter((travel) => (travel.elapsed += time) < travel.duration);
    const isDue = this.playing && this.travels.length === 0 && this.#sinceStep >= MIN_STEP;
    if (isDue) this.step();
    if (isDue || this.travels.length < count) this.audience.changed();
    else this.audience.frame();
  }
}
