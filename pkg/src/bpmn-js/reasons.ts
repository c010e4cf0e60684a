// Says in words why a token waits.
import type { Wait } from '../public.js';
import { formatDuration, quoted } from './format.js';
import type { UnansweredCondition } from './run/unanswered.js';
import type { Session } from './session.js';

export const sentenceOf = ({ expression, cause }: UnansweredCondition): string =>
  `“${expression}” gave no answer${cause ? `: ${cause}` : ''}.`;

export function reasonOf(wait: Wait, { model, engine, unanswered }: Session): string {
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
      return [...unanswered.of(wait).map(sentenceOf), request].join(' ');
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
