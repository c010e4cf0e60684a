// Says in words why a token waits.
import type { Unanswered, Variables, Wait } from '../public.js';
import { formatDuration, formatExactDuration, quoted } from './format.js';
import { append } from './lists.js';
import type { Model } from './model.js';
import type { Session } from './session.js';

type Join = Extract<Wait, { kind: 'join' }>;

/** The conditions that left a choice open. */
export function unansweredOf(wait: Wait): Unanswered[] {
  return wait.kind === 'choice' ? (wait.unanswered ?? []) : [];
}

/** Says why the conditions of a choice gave no answer, in one sentence for each cause. */
export function sentencesOf(wait: Wait, { run }: Session): string[] {
  const variables = run.scene.instances.get(wait.instanceId)?.variables ?? {};
  const byCause = new Map<string, string[]>();
  for (const condition of unansweredOf(wait))
    append(byCause, causeOf(condition, variables), `“${condition.expression}”`);
  return [...byCause].map(([cause, conditions]) => `${listOf(conditions, 'conjunction')} gave no answer${cause}.`);
}

function causeOf(condition: Unanswered, variables: Variables): string {
  switch (condition.reason) {
    case 'unset': {
      // Another token may have set it since, which does not turn this one's decision back.
      const isSetNow = Object.hasOwn(variables, condition.variable) && variables[condition.variable] !== null;
      return `: the variable '${condition.variable}' ${isSetNow ? 'was not set when the token came' : 'is not set'}`;
    }
    case 'null':
      return ': it is null, so a variable may be unset';
    case 'notBoolean':
      return ': it is neither true nor false';
    case 'failed':
      return `: ${condition.message}`;
    case 'unusable':
      return '';
  }
}

const listOf = (items: string[], type: Intl.ListFormatType): string =>
  new Intl.ListFormat('en', { type }).format(items);

export function reasonOf(wait: Wait, session: Session): string {
  const { model, engine } = session;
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
      return [...sentencesOf(wait, session), request].join(' ');
    }
    case 'job':
      return quoted('Job', wait.type);
    case 'user':
      return 'User task';
    case 'trigger':
      if (wait.elements) return 'Start an element in it, or finish it';
      return model.hasTrigger(wait.elementId, 'Timer')
        ? 'Has no usable time, so it waits for a click'
        : 'Waits for a click';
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
  if (count === undefined) {
    if (condition !== undefined) return `Until ${condition}`;
    return `Lacks ${flows.length === 1 ? 'a token' : `up to ${flows.length} tokens`} from ${listOf(sources, 'conjunction')}`;
  }
  const tokens = count === 1 ? 'a token' : `${count} tokens`;
  if (model.is(elementId, 'Activity')) {
    const origin = flows.length > 0 ? ` from ${listOf(sources, 'disjunction')}` : '';
    return `Lacks ${tokens}${origin}, because its start quantity is ${model.get(elementId)?.startQuantity}`;
  }
  const text = `Lacks ${tokens} from ${listOf(sources, count === flows.length ? 'conjunction' : 'disjunction')}`;
  return condition === undefined ? text : `${text}, and needs ${condition}`;
}
