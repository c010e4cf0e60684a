// Keeps the engine in time with the animation: the next step comes when every travelling token has arrived.
import type { Run } from './run.js';

/** Tokens beyond these arrive without being shown on the way. */
const MAX_MOVING_TOKENS = 100;
/** The shortest step, in milliseconds at normal speed. */
const MIN_STEP = 150;
/** A longer gap between frames means that the page was hidden or busy, and is not made up for. */
const MAX_FRAME = 100;

export interface MovingToken {
  flowId: string;
  instanceId: string;
  /** In milliseconds at normal speed, like `elapsed`. */
  duration: number;
  elapsed: number;
}

export interface PlayerListener {
  /** The tokens have moved a little. */
  frame(): void;
  /** A token has arrived, or a step was taken. */
  changed(): void;
}

export class Player {
  movingTokens: MovingToken[] = [];
  playing = true;
  #sinceStep = 0;
  #request?: number;

  constructor(
    readonly run: Run,
    readonly settings: { readonly speed: number },
    readonly listener: PlayerListener,
  ) {}

  send(flowId: string, instanceId: string, length: number): void {
    const duration = Math.min(Math.max(length * 4, 350), 1200);
    if (this.movingTokens.length < MAX_MOVING_TOKENS)
      this.movingTokens.push({ flowId, instanceId, duration, elapsed: 0 });
  }

  step(): void {
    this.movingTokens = [];
    this.#sinceStep = 0;
    if (!this.run.canStep) return;
    this.run.step();
    // The page stands still while a script uses up its fuel, and each further token might run the same script.
    if (this.run.hasOverrun && this.run.canStep) this.playing = false;
  }

  /** Asks for frames for as long as something moves. */
  wake(last?: number): void {
    if (this.movingTokens.length === 0 && !(this.playing && this.run.canStep)) return;
    this.#request ??= requestAnimationFrame((now) => {
      this.#request = undefined;
      this.#advance(Math.min(now - (last ?? now), MAX_FRAME) * this.settings.speed);
      this.wake(now);
    });
  }

  stop(): void {
    if (this.#request !== undefined) cancelAnimationFrame(this.#request);
    this.#request = undefined;
    this.movingTokens = [];
    this.playing = false;
  }

  #advance(time: number): void {
    const count = this.movingTokens.length;
    this.#sinceStep += time;
    for (const token of this.movingTokens) token.elapsed += time;
    this.movingTokens = this.movingTokens.filter(({ elapsed, duration }) => elapsed < duration);
    const isDue = this.playing && this.movingTokens.length === 0 && this.#sinceStep >= MIN_STEP;
    if (isDue) this.step();
    if (isDue || this.movingTokens.length < count) this.listener.changed();
    else this.listener.frame();
  }
}
