// Says in words why a token waits.
import type { Unanswered, Wait } from '../public.js';
import { formatDuration, quoted } from './format.js';
import type { Session } from './session.js';

/** The conditions that left a choice open. */
export function unansweredOf(wait: Wait): Unanswered[] {
  return wait.kind === 'choice' ? (wait.unanswered ?? []) : [];
}

export function sentenceOf(condition: Unanswered): string {
  const opening = `“${condition.expression}” gave no answer`;
  switch (condition.reason) {
    case 'unset':
      return `${opening}: the variable '${condition.variable}' is not set.`;
    case 'null':
      return `${opening}: it is null, so a variable may be unset.`;
    case 'notBoolean':
      return `${opening}: it is neither true nor false.`;
    case 'failed':
      return `${opening}: ${condition.message}.`;
    case 'unusable':
      return `${opening}.`;
  }
}

export function reasonOf(wait: Wait, { model, engine }: Session): string {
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
      return [...unansweredOf(wait).map(sentenceOf), request].join(' ');
    }
    case 'job':
      return quoted('Job', wait.type);
    case 'user':
      return 'User task';
    case 'trigger':
      return wait.elements ? 'Start an element in it, or finish it' : 'Waits for a click';
    case 'pause':
      return 'Paused here';
  }
}
