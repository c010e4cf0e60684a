// Turns events into lines of the log.
import type { EngineEvent } from '../../public.js';
import { quoted } from '../format.js';
import type { Model } from '../model.js';
import type { LogRow } from './history.js';

export type Line = Pick<LogRow, 'text' | 'tone' | 'elementId'>;

/** The log's line for an event, if it deserves one. */
export function lineOf(event: EngineEvent, model: Model): Line | undefined {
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
    case 'element.cancelled':
      return line(`Cancelled ${name}`, 'quiet');
    case 'condition.evaluated':
      return line(`${event.expression} is ${event.result}`, 'quiet');
    case 'variables.changed':
      return line(`Set ${event.paths.join(', ')}`, 'quiet');
    case 'message.thrown':
      return line(quoted('Sent message', event.name, event.key), 'quiet');
    case 'message.dropped':
      return line(quoted('Dropped message', event.name, event.key), 'bad');
    case 'signal.thrown':
      return line(`${quoted('Sent signal', event.name)}, heard by ${event.receivers}`, 'quiet');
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
