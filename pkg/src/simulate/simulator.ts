// The engine that the runs take place in, with its time. `src/wasm/simulator.rs` is the other side.
import { failureOf } from '../cores.js';
import type { Simulator as Core } from '../generated/glue.js';
import type { Diagnostic, Limits, Variables } from '../public.js';
import { guard, refusalOf } from '../traps.js';
import { encode } from '../variables.js';
import type { Plan, Step } from './plan.js';
import { readTrail, type Follower } from './world/trail.js';

/** A process as the core has it. The core names each element by its place in `steps`. */
export interface Layout {
  processId: string;
  /** The steps of its document, by id. */
  scope: Map<string, Step>;
  steps: (Step | undefined)[];
}

/** A process by its number, and its start event by its place. */
export interface Beginning {
  process: number;
  startEvent: number;
}

/** Where each number stands in the header of a trail. */
const LENGTH = 0;
const SPENT = 1;
const IS_UNFINISHED = 2;
const FAILURE_COUNT = 3;
const FIRST_ROW = 4;

const NO_FAILURES: Diagnostic[] = [];

/** Each command happens at `time`, and returns once the follower has heard all that it has set off. */
export class Simulator {
  /** The simulated time. Without arrivals, it goes back to the start for each run. */
  time = 0;
  /** The last command has stopped at its budget, so `proceed` has to come next. */
  isUnfinished = false;
  /** By the number of the process. */
  readonly layouts: Layout[];
  /** It must be set before the first command. */
  follower!: Follower;
  readonly #core: Core;
  readonly #limits: Limits;
  readonly #memory: WebAssembly.Memory;
  #numbers: Int32Array = new Int32Array(0);
  #spent = 0;

  constructor(core: Core, plan: Plan, tellsDepartures: boolean) {
    const [limits, processes] = core.prepare(plan.pauses, tellsDepartures) as [Limits, [string, string[]][]];
    if (plan.arrivals) core.sweepInbox();
    this.time = plan.settings.now;
    this.layouts = processes.map(([processId, elementIds]) => {
      const scope = plan.scopes.get(plan.model.processes.get(processId)!)!;
      return { processId, scope, steps: elementIds.map((id) => scope.get(id)) };
    });
    this.#core = guard(core, failureOf);
    this.#limits = limits;
    this.#memory = core.memory() as WebAssembly.Memory;
  }

  /** When the earliest timer is due, or infinity. */
  get due(): number {
    return this.#core.nextDue();
  }

  /** No instance lives, and no message waits in the inbox. */
  get isEmpty(): boolean {
    return this.#core.isEmpty(this.time);
  }

  /** The size of the engine's memory, which never shrinks. */
  get memoryBytes(): number {
    return this.#view().length * Int32Array.BYTES_PER_ELEMENT;
  }

  /** Tells how many steps the engine has taken since this was last asked. */
  takeSpent(): number {
    const spent = this.#spent;
    this.#spent = 0;
    return spent;
  }

  start({ process, startEvent }: Beginning, key: string | undefined, variables: Variables | undefined): void {
    const json = encode(variables, this.#limits);
    this.#follow(this.#core.start(this.time, process, startEvent, key, json));
  }

  complete(wait: number): void {
    this.#follow(this.#core.complete(this.time, wait));
  }

  choose(wait: number, flows: number[]): void {
    this.#follow(this.#core.choose(this.time, wait, flows));
  }

  activate(wait: number, element: number): void {
    this.#follow(this.#core.activate(this.time, wait, element));
  }

  /** Without `movesTokens`, what this sets off is left to `proceed`. */
  cancel(instance: number, movesTokens: boolean): void {
    this.#follow(this.#core.cancel(this.time, instance, movesTokens));
  }

  /** Fires the timers that are due, and goes on where the budget has stopped. */
  proceed(): void {
    this.#follow(this.#core.proceed(this.time));
  }

  /** Takes the answer to a command. */
  #follow(address: number): void {
    if (address === 0) throw refusalOf(this.#core.refusal());
    const header = address >>> 2;
    const hasFailures = this.#view()[header + FAILURE_COUNT]! > 0;
    const failures = hasFailures ? (JSON.parse(this.#core.failures()) as Diagnostic[]) : NO_FAILURES;
    const numbers = this.#view();
    this.#spent += numbers[header + SPENT]!;
    this.isUnfinished = numbers[header + IS_UNFINISHED] === 1;
    readTrail(numbers, header + FIRST_ROW, header + numbers[header + LENGTH]!, failures, this.follower);
    this.follower.caughtUp();
  }

  /** A view is emptied when its memory grows. */
  #view(): Int32Array {
    if (this.#numbers.length === 0) this.#numbers = new Int32Array(this.#memory.buffer);
    return this.#numbers;
  }
}
