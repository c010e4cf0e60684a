// One run, or case: what it has done so far, and what it waits for.
import type { FlowElement } from '../model.js';
import type { PoolPlan, Step } from '../plan.js';
import { Random } from '../random.js';
import type { Layout } from '../simulator.js';
import type { Ending } from '../types.js';
import type { Purpose, Streams } from './streams.js';
import type { Wait } from './trail.js';

export interface Outcome extends Pick<Ending, 'kind' | 'code'> {
  elements: FlowElement[];
}

/** An instance of a process that belongs to a run. */
export interface Member extends Pick<Layout, 'scope' | 'steps'> {
  slot: number;
  run: Run;
  isCalled: boolean;
  isActive: boolean;
  /** If the engine has reported it as stuck and nothing has happened in it since: how many waits its run had by then. */
  stuckAfter: number;
}

/** A wait that has opened. */
export interface Open {
  wait: Wait;
  step: Step;
  member: Member;
  /** Only a pause has one, and only for an event log. */
  activation: Activation | undefined;
  isOpen: boolean;
  /** It has closed because its trigger came. */
  isResolved: boolean;
  /** Something will end it: its timer, an occurrence on the schedule, or a pool. */
  isPending: boolean;
  work: Work | undefined;
}

export const isOpen = (open: Open): boolean => open.isOpen;

/** The work behind a pause, in a simulation with pools or arrivals. */
export interface Work {
  open: Open;
  /** How long it takes, in working time. */
  length: number;
  /** Its end ranks by this among what happens at the same time. */
  rank: number;
  /** The side events that are to come just before it ends. */
  events: { rank: number; waits: Open[] }[] | undefined;
  /** Its place in the order in which all work became ready. */
  number: number;
  readyAt: number;
  startedAt: number | undefined;
  endedAt: number | undefined;
  /** How much of it was done. */
  done: number;
  pool: PoolPlan | undefined;
  /** The number of the pool's member who took it, from 1. */
  worker: number;
  /** A deadline is a timer, or an event that is certain to come. */
  interruptedBy: 'deadline' | 'other' | undefined;
}

/** One run of an activity, for the event log. */
export interface Activation {
  step: Step;
  enteredAt: number;
  /** It is infinity until then. */
  leftAt: number;
  isCompleted: boolean;
  work: Work | undefined;
}

export class Run {
  /** Counted from 0 in each replication. */
  readonly number: number;
  readonly startedAt: number;
  /** The flow nodes entered and the flows taken, in order. */
  readonly visits: Step[] = [];
  readonly members: Member[] = [];
  /** All that have ever opened. Those from `scheduled` on are new to the environment. */
  readonly waits: Open[] = [];
  scheduled = 0;
  /** How many of its waits are pending. With none, nothing more can happen. */
  pending = 0;
  /** Something has happened in it since the world last looked. */
  isTouched = false;
  isOver = false;
  stepsLeft: number;
  isTerminated = false;
  failure: Outcome | undefined = undefined;
  /** The end events at which its processes have ended, but for the called ones. */
  readonly ends: FlowElement[] = [];
  /** They are kept only for an event log. */
  readonly activations: Activation[] = [];
  readonly #source: Random | Streams;

  /** `source` is the one stream that all runs share, or else this run's own streams. */
  constructor(number: number, startedAt: number, maxSteps: number, source: Random | Streams) {
    this.number = number;
    this.startedAt = startedAt;
    this.stepsLeft = maxSteps;
    this.#source = source;
  }

  get isCutOff(): boolean {
    return this.stepsLeft < 0;
  }

  randomAt(step: Step, purpose: Purpose): Random {
    return this.#source instanceof Random ? this.#source : this.#source.at(step, purpose);
  }

  /** The stream for its variables. */
  randomOfRun(): Random {
    return this.#source instanceof Random ? this.#source : this.#source.ofRun();
  }

  setPending(open: Open, isPending: boolean): void {
    this.pending += Number(isPending) - Number(open.isPending);
    open.isPending = isPending;
  }

  outcome(): Outcome {
    if (this.isCutOff) return { kind: 'cutOff', elements: [] };
    if (this.failure) return this.failure;
    if (!this.members.some(({ isActive, isCalled }) => isActive && !isCalled)) {
      return { kind: this.isTerminated ? 'terminated' : 'completed', elements: this.ends };
    }
    const elementsOf = (waits: Open[]): FlowElement[] => waits.map(({ step }) => step.element);
    const joins = this.waits.filter(
      ({ isOpen, wait, member }, index) => isOpen && wait.kind === 'join' && index < member.stuckAfter,
    );
    if (joins.length > 0) return { kind: 'stuck', elements: elementsOf(joins) };
    const awaited = this.waits.filter(({ isOpen, wait, step }) => isOpen && wait.kind !== 'join' && !step.isSideEvent);
    return { kind: 'waiting', elements: elementsOf(awaited) };
  }
}
