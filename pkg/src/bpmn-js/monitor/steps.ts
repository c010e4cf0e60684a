// Chooses the events that a time line shows, and puts them and the waits into words.
import type { Actor, EngineEvent, Wait } from '../../public.js';
import { quoted } from '../format.js';
import type { Model } from '../model.js';

/** One row of the time line. */
export interface Step {
  seq: number;
  time: number;
  text: string;
  elementId?: string;
  actor?: Actor;
  isProblem: boolean;
  /** How many events have happened by the end of this step. Those that get no row belong to the row before them. */
  count: number;
}

export type FormatTime = (time: number) => string;

export function stepsOf(events: EngineEvent[], model: Model, formatTime: FormatTime): Step[] {
  const steps: Step[] = [];
  for (const [index, event] of events.entries()) {
    const text = describeEvent(event, model, formatTime);
    if (text !== undefined) {
      const { seq, time, actor } = event;
      steps.push({ seq, time, text, elementId: elementOf(event), actor, isProblem: isProblem(event), count: 0 });
    }
    const last = steps.at(-1);
    if (last) last.count = index + 1;
  }
  return steps;
}

function elementOf(event: EngineEvent): string | undefined {
  if (event.type === 'wait.opened') return event.wait.elementId;
  if (event.type === 'instance.failed') return event.error.elementId;
  return 'elementId' in event ? event.elementId : undefined;
}

function isProblem(event: EngineEvent): boolean {
  return ['wait.opened', 'job.failed', 'instance.failed', 'instance.stuck'].includes(event.type);
}

function describeEvent(event: EngineEvent, model: Model, formatTime: FormatTime): string | undefined {
  const id = elementOf(event) ?? '';
  let name = model.name(id);
  if ('iteration' in event && event.iteration !== undefined) name += ` #${event.iteration + 1}`;
  // A token stays in these, so their beginning and their end are two steps.
  const takesTime = model.is(id, 'Activity') || model.is(id, 'IntermediateCatchEvent');

  switch (event.type) {
    case 'instance.started':
      return 'Instance started';
    case 'instance.completed':
      return 'Instance completed';
    case 'instance.terminated':
      return 'Instance terminated';
    case 'instance.failed':
      return `Instance failed: ${event.error.message}`;
    case 'instance.stuck':
      return 'No token can move';
    case 'engine.restored':
      return 'Restored from a snapshot';
    case 'instance.migrated': {
      const process = event.processId === event.previousProcessId ? '' : ` of ${event.processId}`;
      return `Migrated from version ${event.previousVersion} to version ${event.version}${process}`;
    }
    case 'instance.modified': {
      const before = event.startBefore.map((id) => `before ${model.name(id)}`);
      const starts = [...before, ...event.startAfter.map((id) => `after ${model.name(id)}`)].join(', ');
      if (starts === '') return 'Tokens cancelled';
      return `${event.cancel.length > 0 ? 'Tokens moved' : 'Tokens started'}: ${starts}`;
    }
    case 'element.skipped':
      return `${name}: skipped`;
    case 'element.entered':
      return takesTime ? `${name}: began` : undefined;
    case 'element.completed':
      return takesTime ? `${name}: completed` : name;
    case 'element.cancelled':
      return `${name}: cancelled`;
    case 'wait.opened':
      return event.wait.kind === 'incident' ? `${name}: incident. ${event.wait.error.message}` : undefined;
    case 'task.assigned':
      return `${name}: ${event.assignee === null ? 'given back' : `assigned to ${event.assignee}`}`;
    case 'job.failed': {
      const next = event.nextAttemptAt === undefined ? '' : ` (next: ${formatTime(event.nextAttemptAt)})`;
      return `${name}: attempt ${event.attempt} failed. ${event.message}${next}`;
    }
    case 'decision.evaluated': {
      const rules = event.rules.filter((rule) => rule.decisionId === event.decisionId).map((rule) => rule.number);
      return `${name}: ${rules.length > 0 ? `matched rule ${rules.join(', ')}` : 'decided'}`;
    }
    case 'variables.changed':
      return `Set ${event.paths.slice(0, 10).join(', ')}${event.paths.length > 10 ? ', …' : ''}`;
    case 'message.delivered':
      return `${quoted('Message', event.name, event.key)} arrived`;
    case 'error.thrown':
      return `${name}: threw ${quoted('the error', event.code)}`;
    default:
      return undefined;
  }
}

export function describeWait(wait: Wait, formatTime: FormatTime): string {
  switch (wait.kind) {
    case 'job':
      return quoted('Job', wait.type);
    case 'user': {
      const candidates = [...(wait.candidateUsers ?? []), ...(wait.candidateGroups ?? [])];
      let text = 'User task';
      if (wait.assignee !== undefined) text = `Assigned to ${wait.assignee}`;
      else if (candidates.length > 0) text = `Offered to ${candidates.join(', ')}`;
      return wait.due === undefined ? text : `${text}, due ${formatTime(wait.due)}`;
    }
    case 'message':
      return quoted('Message', wait.name, wait.key);
    case 'signal':
      return quoted('Signal', wait.name);
    case 'timer':
      return `Until ${formatTime(wait.due)}`;
    case 'condition':
      return `Until ${wait.expression}`;
    case 'join':
      // No event tells when `arrived` grows, so for a past step it would be out of date. The diagram has the count.
      return 'Until the other tokens arrive';
    case 'incident':
      return `${wait.error.code}: ${wait.error.message}`;
    default:
      return wait.kind === 'pause' ? 'Paused' : 'Waits for a call';
  }
}
