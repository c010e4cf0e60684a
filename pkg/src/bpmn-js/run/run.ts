// Drives the engine one step at a time. Every token pauses in every node, and a step lets each go on to the next.
import { EngineError, type Engine, type EngineEvent, type Move, type Snapshot, type Wait } from '../../public.js';
import type { Model } from '../model.js';
import { History, type Checkpoint } from './history.js';
import { apply, copyOf, emptyScene, type Scene } from './scene.js';
import { Lines, type Line } from './lines.js';

/** Keeps a step short when a model has multiplied its tokens. The others move in later steps. */
const MAX_MOVES = 200;
/** The same for slow scripts, in milliseconds. */
const MAX_STEP_TIME = 250;
/** Tokens that make so many moves without coming to rest may be in an endless loop. */
const MAX_SETTLING_MOVES = 1000;

export class Run {
  readonly history = new History();
  scene: Scene = emptyScene();
  /** Whether the last step was cut short because an expression passed a limit, as an endless script does. */
  hasOverrun = false;
  readonly #beginning: Checkpoint;
  readonly #startTime: number;
  readonly #lines: Lines;
  #waits?: Wait[];
  #returningTo?: Checkpoint;
  #pending = 0;

  constructor(
    readonly engine: Engine,
    readonly model: Model,
    /** The activities in which the user holds tokens. */
    readonly pauses: ReadonlySet<string>,
  ) {
    this.#lines = new Lines(model);
    engine.pauseAt('all');
    engine.subscribe((event) => this.#record(event));
    this.#startTime = engine.now;
    this.#beginning = this.#checkpoint();
    this.history.mark(this.#checkpoint());
  }

  get waits(): Wait[] {
    this.#waits ??= this.engine.waiting();
    return this.#waits;
  }

  get elapsed(): number {
    return this.engine.now - this.#startTime;
  }

  /** The time until the next timer is due. */
  get nextTimer(): number | undefined {
    let due = Infinity;
    for (const wait of this.waits) {
      if (wait.kind === 'timer') due = Math.min(due, wait.due);
    }
    return due === Infinity ? undefined : Math.max(0, due - this.engine.now);
  }

  get canStep(): boolean {
    return this.#pending === 0 && this.waits.some((wait) => this.isMoving(wait));
  }

  /** Whether this is a token that is only between two steps. */
  isMoving({ kind, elementId }: Wait): boolean {
    return kind === 'pause' && !this.pauses.has(elementId);
  }

  /** Lets the tokens go on that the engine allows to, in its order, and returns their number. */
  step(): number {
    const moves = this.engine.moves({ held: [...this.pauses] });
    const deadline = performance.now() + MAX_STEP_TIME;
    let made = 0;
    this.hasOverrun = false;
    this.act(() => {
      for (const move of moves.filter(({ kind }) => kind === 'pause').slice(0, MAX_MOVES)) {
        this.#make(move);
        made++;
        if (this.hasOverrun || performance.now() > deadline) break;
      }
    });
    return made;
  }

  /** Steps until no token can move. It resolves to false if it gave up before that. */
  async settle(): Promise<boolean> {
    let moves = 0;
    let deadline = performance.now() + MAX_STEP_TIME;
    while (this.canStep) {
      if (moves >= MAX_SETTLING_MOVES) return false;
      moves += this.step();
      if (this.hasOverrun && this.canStep) return false;
      // This waits for handlers that answer at once, but not for slow ones, which the timer may be meant to interrupt.
      const awaitsHandlers = !this.canStep && this.waits.some(({ kind }) => kind === 'job');
      if (awaitsHandlers || performance.now() > deadline) {
        await new Promise((resolve) => setTimeout(resolve));
        deadline = performance.now() + MAX_STEP_TIME;
      }
    }
    return true;
  }

  /** Calls the engine, and keeps the state before it for a rewind. `line` is logged first, unless the call is refused. */
  act(action: (engine: Engine) => void, line?: Line & { instanceId?: string }): void {
    const checkpoint = this.#checkpoint();
    this.history.mark(checkpoint);
    if (line) this.#log(line, line.instanceId);
    try {
      action(this.engine);
    } catch (error) {
      if (line) this.history.returnTo(checkpoint);
      throw error;
    } finally {
      this.#waits = undefined;
    }
  }

  async advance(by: number, text: string): Promise<void> {
    this.act(() => {}, { text, tone: 'action' });
    await this.#during(this.engine.advance(by, { handlers: 'ignore' }));
  }

  /** Goes back to just before a row of the log or, without one, to the beginning. */
  async rewind(rowId?: number): Promise<void> {
    const checkpoint = rowId === undefined ? this.#beginning : this.history.checkpointBefore(rowId);
    if (!checkpoint) throw new EngineError('NOT_FOUND', `the log has no row ${rowId}`);
    this.#returningTo = checkpoint;
    await this.#during(this.engine.restore(JSON.parse(checkpoint.snapshot) as Snapshot));
  }

  async #during(work: Promise<void>): Promise<void> {
    this.#pending++;
    await work.finally(() => this.#pending--);
    this.#waits = undefined;
  }

  #make(move: Move): void {
    try {
      this.engine.step(move);
    } catch (error) {
      // A token that moved earlier in this step may have cancelled this one.
      if (!(error instanceof EngineError && error.code === 'NOT_FOUND')) throw error;
    }
  }

  #checkpoint(): Checkpoint {
    return { snapshot: JSON.stringify(this.engine.snapshot()), scene: copyOf(this.scene) };
  }

  #record(event: EngineEvent): void {
    this.#waits = undefined;
    // This cannot wait until `restore` resolves, because a restored job's handler may have caused events by then.
    if (event.type === 'engine.restored' && this.#returningTo) {
      this.scene = copyOf(this.#returningTo.scene);
      this.history.returnTo(this.#returningTo === this.#beginning ? { ...this.#beginning } : this.#returningTo);
    }
    if (event.type === 'wait.opened' && event.wait.kind === 'incident')
      this.hasOverrun ||= event.wait.error.code === 'LIMIT_EXCEEDED';
    apply(this.scene, event, this.model);
    const line = this.#lines.of(event);
    if (line) this.#log(line, 'instanceId' in event ? event.instanceId : undefined);
  }

  #log({ text, tone, elementId }: Line, instanceId = ''): void {
    this.history.add({
      text,
      tone,
      elementId,
      time: this.elapsed,
      instance: this.scene.instances.get(instanceId)?.number,
    });
  }
}
