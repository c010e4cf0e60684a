// Follows the engine's trail, and tells each run what has happened in it.
import type { Diagnostic } from '../../public.js';
import type { Step } from '../plan.js';
import type { Simulator } from '../simulator.js';
import { Line } from '../lists/line.js';
import type { Activation, Member, Open, Run, Work } from './run.js';
import { Slots } from '../lists/slots.js';
import type { Staff } from './staff.js';
import { NONE, type Follower, type Wait } from './trail.js';

export class Tracker implements Follower {
  /** How many waits are open, and how many of them are timers. */
  waits = 0;
  timers = 0;
  /** Why work is interrupted, if that happens now. */
  cause: NonNullable<Work['interruptedBy']> = 'other';
  /** The run that the present command starts an instance for. */
  starting: Run | undefined = undefined;
  readonly #simulator: Simulator;
  readonly #staff: Staff;
  readonly #keepsActivations: boolean;
  /** The runs in which something has happened. */
  readonly #touched = new Line<Run>();
  /** These three are by slot: that of the instance, the wait and the track. */
  readonly #members = new Slots<Member>();
  readonly #waits = new Slots<Open>();
  readonly #activations = new Slots<Activation>();
  /** The slots of the instances that are to be cancelled once the trail has been read. */
  readonly #unwanted = new Set<number>();
  #isCancelling = false;
  /** The run in which something has happened last. */
  #recent: Run | undefined = undefined;

  constructor(simulator: Simulator, staff: Staff, keepsActivations: boolean) {
    this.#simulator = simulator;
    this.#staff = staff;
    this.#keepsActivations = keepsActivations;
  }

  touch(run: Run): void {
    if (!run.isTouched) this.#touched.add(run);
    run.isTouched = true;
  }

  takeTouched(): Run | undefined {
    const run = this.#touched.take();
    if (run) run.isTouched = false;
    return run;
  }

  /** Cuts off every run that is under way, and returns whether there was any. */
  cutOffAll(): boolean {
    const runs = [...new Set(this.#members.all().map(({ run }) => run))];
    for (const run of runs.sort((one, other) => one.number - other.number)) this.#cutOff(run);
    this.caughtUp();
    return runs.length > 0;
  }

  /** Cancels what is left of a run. */
  forget(run: Run): void {
    run.isOver = true;
    for (const open of run.waits) if (open.isOpen) this.#close(open, 'other');
    this.#dismiss(run);
    this.caughtUp();
    this.#recent = undefined;
  }

  /** An instance belongs to the run that called it, or whose message or signal has just started it. */
  started(slot: number, process: number, caller: number): void {
    const isCalled = caller !== NONE;
    const run = isCalled ? this.#members.get(caller)?.run : (this.starting ?? this.#recent);
    if (run) {
      const { steps, scope } = this.#simulator.layouts[process]!;
      const member: Member = { slot, run, steps, scope, isCalled, isActive: true, stuckAfter: 0 };
      this.#members.set(slot, member);
      run.members.push(member);
      this.#recent = run;
    }
    if (!isCalled && (!run || run.isCutOff || run.isOver)) this.#unwanted.add(slot);
  }

  ended(slot: number, isTerminated: boolean, failure: Diagnostic | undefined): void {
    if (this.#unwanted.size > 0) this.#unwanted.delete(slot);
    const member = this.#members.get(slot);
    if (!member) return;
    member.isActive = false;
    if (failure && this.#notice(slot)) this.#failed(member, failure);
    if (isTerminated && this.#notice(slot)) member.run.isTerminated ||= !member.isCalled;
    this.#members.set(slot, undefined);
  }

  stuck(instance: number): void {
    const member = this.#notice(instance);
    if (member) member.stuckAfter = member.run.waits.length;
  }

  entered(instance: number, node: number, track: number): void {
    const member = this.#notice(instance);
    if (!member) return;
    const { run } = member;
    member.stuckAfter = 0;
    run.stepsLeft--;
    if (run.isCutOff) return this.#cutOff(run);
    const step = visit(member, node);
    if (step?.endsProcess && !member.isCalled) run.ends.push(step.element);
    if (this.#keepsActivations) this.#activations.set(track, step?.isLogged ? this.#activate(run, step) : undefined);
  }

  left(instance: number, track: number, isCompleted: boolean): void {
    const activation = this.#activations.get(track);
    if (!activation) return;
    this.#activations.set(track, undefined);
    if (!this.#notice(instance)) return;
    activation.leftAt = this.#simulator.time;
    activation.isCompleted = isCompleted;
  }

  flowTaken(instance: number, flow: number): void {
    const member = this.#notice(instance);
    if (member) visit(member, flow);
  }

  opened(instance: number, node: number, wait: Wait): void {
    const member = this.#notice(instance);
    const step = member?.steps[node];
    if (!member || !step) return;
    const activation = wait.kind === 'pause' ? this.#activations.get(wait.track) : undefined;
    const open: Open = {
      wait,
      step,
      member,
      activation,
      isOpen: true,
      isResolved: false,
      isPending: false,
      work: undefined,
    };
    this.#waits.set(wait.slot, open);
    member.run.waits.push(open);
    this.waits++;
    if (wait.kind !== 'timer') return;
    this.timers++;
    member.run.setPending(open, true);
  }

  closed(wait: number, isResolved: boolean): void {
    const open = this.#waits.get(wait);
    if (!open) return;
    this.#recent = open.member.run;
    open.isResolved = isResolved;
    this.#close(open, isResolved ? undefined : this.cause);
    this.touch(open.member.run);
  }

  /**
   * Cancelling an instance frees its key, with which a waiting message may start another. Where no steps are counted,
   * that one is cancelled before it moves, or else it could send the next such message, and so on for ever.
   */
  caughtUp(): void {
    if (this.#unwanted.size === 0 || this.#isCancelling) return;
    this.#isCancelling = true;
    for (const slot of this.#unwanted) {
      this.#unwanted.delete(slot);
      const countsSteps = this.#members.get(slot)?.run.isCutOff === false;
      this.#simulator.cancel(slot, countsSteps);
    }
    this.#isCancelling = false;
  }

  /** Notes that something has happened in an instance, and gives that unless it no longer counts. */
  #notice(instance: number): Member | undefined {
    const member = this.#members.get(instance);
    if (!member) return undefined;
    if (this.#recent !== member.run) this.#recent = member.run;
    if (member.run.isCutOff) return undefined;
    this.touch(member.run);
    return member;
  }

  #activate(run: Run, step: Step): Activation {
    const enteredAt = this.#simulator.time;
    const activation: Activation = { step, enteredAt, leftAt: Infinity, isCompleted: false, work: undefined };
    run.activations.push(activation);
    return activation;
  }

  #failed(member: Member, { code, details, elementId = '' }: Diagnostic): void {
    const { run } = member;
    if (details?.limit === 'stepsWithoutWait') return this.#cutOff(run);
    // The caller either catches a child's fault or fails too.
    if (member.isCalled) return;
    const scopes = [member, ...run.members].map(({ scope }) => scope);
    const step = scopes.find((scope) => scope.has(elementId))?.get(elementId);
    run.failure ??= { kind: 'failed', code, elements: step ? [step.element] : [] };
  }

  #close(open: Open, interruptedBy: Work['interruptedBy']): void {
    open.isOpen = false;
    open.member.run.setPending(open, false);
    this.#waits.set(open.wait.slot, undefined);
    this.waits--;
    if (open.wait.kind === 'timer') this.timers--;
    if (open.work) this.#staff.end(open.work, this.#simulator.time, interruptedBy);
  }

  /** Cancelling stops even tokens that multiply. */
  #cutOff(run: Run): void {
    run.stepsLeft = -1;
    this.touch(run);
    this.#dismiss(run);
  }

  /** A called instance ends with its caller. */
  #dismiss({ members }: Run): void {
    for (const { slot, isActive, isCalled } of members) if (isActive && !isCalled) this.#unwanted.add(slot);
  }
}

function visit({ run, steps }: Member, place: number): Step | undefined {
  const step = steps[place];
  if (step) run.visits.push(step);
  return step;
}
