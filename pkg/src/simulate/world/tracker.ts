// Follows the engine's events, and tells each run what has happened in it.
import type { Engine, EngineEvent, EventType, Instance } from '../../public.js';
import { isTask, isWork, type Process } from '../model.js';
import type { Plan, Step } from '../plan.js';
import type { Member, Open, Run, Work } from './run.js';
import type { Staff } from './staff.js';

type EventOf<Type extends EventType> = Extract<EngineEvent, { type: Type }>;

const ALWAYS: EventType[] = [
  'instance.terminated',
  'instance.failed',
  'instance.stuck',
  'element.entered',
  'flow.taken',
  'wait.opened',
  'wait.closed',
];

export class Tracker {
  /** The runs in which something has happened. Whoever looks at them empties the list. */
  readonly touched: Run[] = [];
  /** How many timers are open. */
  timers = 0;
  /** Why work is interrupted, if that happens now. */
  cause: NonNullable<Work['interruptedBy']> = 'other';
  readonly #engine: Engine;
  readonly #plan: Plan;
  readonly #staff: Staff;
  readonly #keepsActivations: boolean;
  readonly #members = new Map<string, Member>();
  readonly #waits = new Map<string, Open>();
  /** The engine reports the first steps of an instance before `start` has told its id. */
  #starting: { run: Run; process: Process } | undefined = undefined;
  /** The instance of the last event. */
  #recent: Member | undefined = undefined;

  constructor(engine: Engine, plan: Plan, staff: Staff, keepsActivations: boolean) {
    this.#engine = engine;
    this.#plan = plan;
    this.#staff = staff;
    this.#keepsActivations = keepsActivations;
    const types = [...ALWAYS];
    if (startsInstances(plan)) types.push('instance.started');
    if (keepsActivations) types.push('element.completed', 'element.cancelled');
    engine.subscribe((event) => this.#record(event), { types });
  }

  /** `start` must start one instance of the process. */
  adopt(run: Run, process: Process, start: () => Instance): void {
    this.#starting = { run, process };
    const handle = start();
    const member = this.#memberOf(handle.id)!;
    this.#starting = undefined;
    member.handle = handle;
    this.touch(run);
  }

  touch(run: Run): void {
    if (!run.isTouched) this.touched.push(run);
    run.isTouched = true;
  }

  /** Cancelling stops even tokens that multiply. */
  cutOff(run: Run): void {
    run.stepsLeft = -1;
    this.touch(run);
    cancel(run);
  }

  /** Cancels what is left of a run, and takes no more notice of it. */
  forget(run: Run, now: number): void {
    run.isOver = true;
    for (const open of run.waits) if (open.isOpen) this.#close(open, now, 'other');
    cancel(run);
    for (const { id } of run.members) this.#members.delete(id);
    this.#recent = undefined;
  }

  #record(event: EngineEvent): void {
    if (event.type === 'wait.closed') return this.#closed(event);
    if (event.type === 'instance.started') return this.#started(event);
    const member = 'instanceId' in event ? this.#memberOf(event.instanceId) : undefined;
    if (!member || member.run.isCutOff) return;
    const { run } = member;
    this.touch(run);
    switch (event.type) {
      case 'element.entered':
        return this.#entered(member, event);
      case 'flow.taken':
        return void this.#visit(member, event.elementId);
      case 'wait.opened':
        return this.#opened(member, event);
      case 'element.completed':
      case 'element.cancelled': {
        const activation = run.activations?.get(event.activationId!);
        if (activation)
          Object.assign(activation, { leftAt: event.time, isCompleted: event.type === 'element.completed' });
        return;
      }
      case 'instance.terminated':
        run.isTerminated ||= !member.isCalled;
        return;
      case 'instance.failed':
        return this.#failed(member, event);
      case 'instance.stuck':
        member.stuckAt = event.waits.map(({ id }) => id);
        return;
    }
  }

  #memberOf(id: string): Member | undefined {
    if (this.#recent?.id === id) return this.#recent;
    const known = this.#members.get(id);
    if (known) this.#recent = known;
    return known ?? (this.#starting && this.#add(id, this.#starting.run, this.#starting.process, false));
  }

  #add(id: string, run: Run, process: Process, isCalled: boolean): Member {
    const member = { id, run, scope: this.#plan.scopes.get(process)!, isCalled, handle: undefined, stuckAt: undefined };
    this.#members.set(id, member);
    run.members.push(member);
    this.#recent = member;
    return member;
  }

  /** An instance belongs to the run that called it, or whose message or signal has just started it. */
  #started({ instanceId, processId, parentInstanceId }: EventOf<'instance.started'>): void {
    if (this.#members.has(instanceId)) return;
    const isCalled = parentInstanceId !== undefined;
    const run = isCalled ? this.#members.get(parentInstanceId)?.run : (this.#starting ?? this.#recent)?.run;
    const handle = isCalled ? undefined : this.#engine.instance(instanceId);
    if (run) this.#add(instanceId, run, this.#plan.model.processes.get(processId)!, isCalled).handle = handle;
    if (!run || run.isCutOff) handle?.cancel();
  }

  #entered(member: Member, { elementId, elementType, activationId, time }: EventOf<'element.entered'>): void {
    const { run } = member;
    member.stuckAt = undefined;
    run.stepsLeft--;
    if (run.isCutOff) return this.cutOff(run);
    const step = this.#visit(member, elementId);
    if (!step) return;
    if (elementType === 'endEvent' && !member.isCalled) run.ends.push(step.element);
    if (this.#keepsActivations && (isTask(step.element) || isWork(step.element))) {
      (run.activations ??= new Map()).set(activationId!, { step, enteredAt: time });
    }
  }

  #visit({ run, scope }: Member, elementId: string): Step | undefined {
    const step = scope.get(elementId);
    if (step) run.visits.push(step);
    return step;
  }

  #failed({ run, scope, isCalled }: Member, { error }: EventOf<'instance.failed'>): void {
    if (error.details?.limit === 'stepsWithoutWait') return this.cutOff(run);
    // The caller either catches a child's fault or fails too.
    if (isCalled) return;
    const scopes = [scope, ...run.members.map((member) => member.scope)];
    const step = scopes.find((one) => one.has(error.elementId ?? ''))?.get(error.elementId!);
    run.failure ??= { kind: 'failed', code: error.code, elements: step ? [step.element] : [] };
  }

  #opened(member: Member, { wait, activationId }: EventOf<'wait.opened'>): void {
    const step = member.scope.get(wait.elementId)!;
    const open: Open = { wait, step, member, activationId, isOpen: true, isPending: false, work: undefined };
    this.#waits.set(wait.id, open);
    member.run.waits.push(open);
    if (wait.kind !== 'timer') return;
    this.timers++;
    member.run.setPending(open, true);
  }

  #closed({ waitId, reason, time }: EventOf<'wait.closed'>): void {
    const open = this.#waits.get(waitId);
    if (!open) return;
    this.#recent = open.member;
    this.#close(open, time, reason === 'resolved' ? undefined : this.cause);
    this.touch(open.member.run);
  }

  #close(open: Open, now: number, interruptedBy: Work['interruptedBy']): void {
    open.isOpen = false;
    open.member.run.setPending(open, false);
    this.#waits.delete(open.wait.id);
    if (open.wait.kind === 'timer') this.timers--;
    if (open.work) this.#staff.end(open.work, now, interruptedBy);
  }
}

function cancel({ members }: Run): void {
  for (const { handle } of members) handle?.cancel();
}

/** Whether a model can start an instance by itself. If it cannot, the event that reports each start is not worth its cost. */
function startsInstances({ model }: Plan): boolean {
  const isStartedByEvent = ({ startEvents }: Process): boolean => startEvents.some(({ trigger }) => trigger !== 'none');
  return (
    model.processes.size > 1 ||
    [...model.processes.values()].some(isStartedByEvent) ||
    [...model.elements.values()].some(({ type, hasSender }) => type === 'callActivity' || hasSender)
  );
}
