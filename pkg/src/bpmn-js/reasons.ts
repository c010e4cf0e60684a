// Says in words why a token waits.
import type { Unanswered, Wait } from '../public.js';
import { formatDuration, formatExactDuration, quoted } from './format.js';
import type { Model } from './model.js';
import type { Session } from './session.js';

type Join = Extract<Wait, { kind: 'join' }>;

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
      return quoted('Message', model.spokenName(wait.name), wait.key);
    case 'signal':
      return quoted('Signal', model.spokenName(wait.name));
    case 'timer':
      return `Due in ${formatExactDuration(wait.due - engine.now)}`;
    case 'condition':
      return `Until ${wait.expression}`;
    case 'join':
      return lackOf(wait, model);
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

/** The few words for a chip on the diagram. */
export function briefReasonOf(wait: Wait, session: Session): string {
  if (wait.kind === 'timer') return `Due in ${formatDuration(wait.due - session.engine.now)}`;
  if (wait.kind !== 'join' || !wait.lacks) return reasonOf(wait, session);
  const { flows, count, condition } = wait.lacks;
  if (count !== undefined) return `Lacks ${count}`;
  if (condition !== undefined) return `Until ${condition}`;
  return flows.length === 1 ? 'Lacks 1' : `Lacks up to ${flows.length}`;
}

function lackOf({ elementId, lacks = { flows: [] } }: Join, model: Model): string {
  const { flows, count, condition } = lacks;
  const sources = flows.map((flow) => model.name(model.get(flow)?.sourceRef?.id ?? flow));
  const list = (type: Intl.ListFormatType): string => new Intl.ListFormat('en', { type }).format(sources);
  if (count === undefined) {
    if (condition !== undefined) return `Until ${condition}`;
    return `Lacks ${flows.length === 1 ? 'a token' : 'the tokens that can still come'} from ${list('conjunction')}`;
  }
  const tokens = count === 1 ? 'a token' : `${count} tokens`;
  if (model.is(elementId, 'Activity')) {
    const origin = flows.length > 0 ? ` from ${list('disjunction')}` : '';
    return `Lacks ${tokens}${origin}, because its start quantity is ${model.get(elementId)?.startQuantity}`;
  }
  const text = `Lacks ${tokens} from ${list(count === flows.length ? 'conjunction' : 'disjunction')}`;
  return condition === undefined ? text : `${text}, and needs ${condition}`;
}
