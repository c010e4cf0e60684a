// Events and waits, in words.
import type { EngineEvent, Wait } from '../../public.js';
import { formatDuration } from '../format.js';
import type { Model } from '../model.js';
import type { Session } from '../session.js';
import type { Doubt } from './doubts.js';
import type { LogRow } from './history.js';

export type Line = Pick<LogRow, 'text' | 'tone' | 'elementId'>;

const quoted = (kind: string, name?: string, key?: string): string =>
  `${kind}${name ? ` “${name}”` : ''}${key === undefined ? '' : ` with key “${key}”`}`;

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

export const sentenceOf = ({ expression, cause }: Doubt): string =>
  `“${expression}” gave no answer${cause ? `: ${cause}` : ''}.`;

/** The answer to “why is it waiting?” */
export function reasonOf(wait: Wait, { model, engine, doubts }: Session): string {
  switch (wait.kind) {
    case 'message':
      return quoted('Message', wait.name, wait.key);
    case 'signal':
      return quoted('Signal', wait.name);
    case 'timer':
      return `Due in ${formatDuration(wait.due - engine.now)}`;
    case 'condition':
      return `Until ${wait.expression}`;
    case 'join': {
      const sources = wait.missing.map((flow) => model.name(model.get(flow)?.sourceRef?.id ?? flow));
      return sources.length > 0 ? `Lacks a token from ${sources.join(', ')}` : 'Its activation rule is not met';
    }
    case 'incident':
      return wait.error.message;
    case 'choice': {
      const request = wait.multiple ? 'Choose the flows, then confirm' : 'Choose a flow';
      return [...doubts.of(wait).map(sentenceOf), request].join(' ');
    }
    case 'job':
      return quoted('Job', wait.type);
    case 'user':
      return 'User task';
    case 'trigger':
      return 'Waits for a click';
    case 'pause':
      return 'Paused here';
  }
}
