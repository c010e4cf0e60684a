// Turns events into lines of the log.
import type { EngineEvent, Skip } from '../../public.js';
import { quoted } from '../format.js';
import type { Model } from '../model.js';
import type { LogRow } from './history.js';

export type Line = Pick<LogRow, 'text' | 'tone' | 'elementId'>;

export class Lines {
  /** The track whose work has just been skipped. Its completion gets no line, which would say that the work was done. */
  #skipping?: string;

  constructor(readonly model: Model) {}

  /** The log's line for an event, if it deserves one. */
  of(event: EngineEvent): Line | undefined {
    if (event.type === 'work.skipped' && event.reason !== 'noIterations') this.#skipping = event.trackId;
    if (event.type === 'element.entered' || event.type === 'engine.restored') this.#skipping = undefined;
    if (event.type === 'element.completed' && this.#skipping && event.trackId === this.#skipping) return undefined;
    return lineOf(event, this.model);
  }
}

function lineOf(event: EngineEvent, model: Model): Line | undefined {
  const elementId = 'elementId' in event ? event.elementId : undefined;
  const line = (text: string, tone?: Line['tone'], id = elementId): Line => ({ text, tone, elementId: id });
  const name = model.name(elementId ?? '');
  switch (event.type) {
    case 'instance.started':
      return line(`Started ${model.name(event.processId)}`, 'action');
    case 'instance.completed':
      return line('Completed', 'good');
    case 'instance.terminated':
      return line('Terminated', 'good');
    case 'instance.failed':
      return line(`Failed: ${event.error.message}`, 'bad', event.error.elementId);
    case 'instance.stuck':
      return line('Stuck: no join can fire', 'bad', event.waits[0]?.elementId);
    case 'element.completed':
      return line(name);
    case 'work.skipped':
      return line(
        `${event.reason === 'noIterations' ? `${name} runs once` : `Skipped ${name}`}: ${causeOf(event)}`,
        'warn',
      );
    case 'element.cancelled':
      return line(`Cancelled ${name}`, 'quiet');
    case 'condition.evaluated':
      return line(`${event.expression} is ${event.result}`, 'quiet');
    case 'variables.changed':
      return line(`Set ${event.paths.join(', ')}`, 'quiet');
    case 'message.thrown':
      return line(quoted('Sent message', model.spokenName(event.name), event.key), 'quiet');
    case 'message.dropped':
      return line(quoted('Dropped message', model.spokenName(event.name), event.key), 'bad');
    case 'signal.thrown':
      return line(`${quoted('Sent signal', model.spokenName(event.name))}, heard by ${event.receivers}`, 'quiet');
    case 'error.thrown':
      return line(quoted('Threw error', event.code), 'quiet');
    case 'escalation.thrown':
      return line(quoted('Threw escalation', event.code), 'quiet');
    case 'wait.opened':
      if (event.wait.kind !== 'incident') return undefined;
      return line(`Incident: ${event.wait.error.message}`, 'bad', event.wait.elementId);
    default:
      return undefined;
  }
}

export function causeOf(skip: Skip): string {
  switch (skip.reason) {
    case 'unset':
      return `the variable '${skip.variable}' is not set`;
    case 'unusable':
      return 'its script is not code that can be run here';
    case 'notDeployed':
      return `“${skip.called}”, which it calls, is not part of this simulation`;
    case 'noIterations':
      return skip.message;
  }
}
