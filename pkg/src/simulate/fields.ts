// Which settings count at each element, and where one does something else than it seems to.
import { isActivity, isAwaited, isWork, type FlowElement } from './model.js';
import { rolesOf, type Plan, type Step } from './plan.js';
import type { ElementSettings } from './types.js';

type Fields = Pick<ElementSettings, 'weight' | 'duration' | 'chance' | 'work'>;

const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

/** A field that is missing would have no effect. */
export function fieldsOf(step: Step, plan: Plan): Fields {
  const { element, pools } = step;
  const [weight, duration, chance] = [weightOf(step, plan), durationOf(step, plan), chanceOf(step, plan)];
  const isPoolWork = isWork(element) || pools.length > 0;
  return {
    ...(weight && { weight }),
    ...(duration && { duration }),
    ...(chance && { chance }),
    ...(isPoolWork && { work: { roles: rolesOf(element), resources: pools.map(({ name }) => name) } }),
  };
}

const withCaveat = <T>(field: T, caveat: string | undefined): T => (caveat ? { ...field, caveat } : field);

function weightOf({ element }: Step, plan: Plan): Fields['weight'] {
  const { source, parent, type } = element;
  if (source) return weightOfFlow(element, source, plan);
  const start = plan.starts.find(({ startEvents }) => startEvents.length > 1 && startEvents.includes(element));
  if (start) return { at: start.process.id, kind: 'share', default: 1 };
  const caveat = 'It counts only where the ad-hoc sub-process waits to be told what comes next.';
  if (parent?.type === 'adHocSubProcess' && !element.hasIncoming && !element.host) {
    return { at: parent.key, kind: 'share', default: 1, caveat };
  }
  return type === 'adHocSubProcess' ? { at: element.key, kind: 'share', default: 1, caveat } : undefined;
}

function weightOfFlow(flow: FlowElement, split: FlowElement, plan: Plan): Fields['weight'] {
  const { type, outgoing, key: at } = split;
  if (outgoing.length < 2 || type === 'parallelGateway') return undefined;
  const given = (one: FlowElement): number | undefined => plan.steps.get(one)!.weight;

  if (type === 'exclusiveGateway' || type === 'eventBasedGateway') {
    const isRace = type === 'eventBasedGateway';
    const weight = given(flow);
    const total = outgoing.reduce((sum, one) => sum + (given(one) ?? 1), 0);
    const looksLikeShare = weight !== undefined && weight > 0 && weight < 1;
    const caveats = [];
    if (looksLikeShare && outgoing.some((one) => given(one) === undefined)) {
      caveats.push(
        `A flow without a weight counts 1, so this one is drawn in ${percent(weight / total)} of the cases.`,
      );
    }
    if (isRace && outgoing.some(({ target }) => target!.hasSender)) {
      caveats.push('An arm that the model sends to wins when its message comes, whichever arm was drawn.');
    } else if (isRace && outgoing.some(({ target }) => target!.hasTimer) && outgoing.some((one) => isLate(one, plan))) {
      caveats.push('The timer also wins when the arm that was drawn comes too late.');
    }
    return withCaveat({ at, kind: isRace ? 'arm' : 'share', default: 1 } as const, caveats.join(' '));
  }

  const decides = (one: FlowElement): boolean => !one.isDefault && (type.endsWith('Gateway') || !!one.hasCondition);
  if (!decides(flow)) return undefined;
  const field = { at, kind: 'probability', default: 0.5 } as const;
  const probabilities = outgoing.map((one) => given(one) ?? 0.5);
  const none = probabilities.reduce((product, one) => product * (1 - one), 1);
  const own = given(flow) ?? 0.5;
  if (!outgoing.every(decides) || none === 0 || own === 0) return field;
  const share = own + (none * own) / probabilities.reduce((sum, one) => sum + one);
  const caveat = `If no flow is drawn, one must still be taken, so this one is taken in ${percent(share)} of the cases. A default flow would take those cases instead.`;
  return { ...field, caveat };
}

const isLate = ({ target }: FlowElement, plan: Plan): boolean => {
  const { duration, chance = 1 } = plan.steps.get(target!)!;
  return duration !== undefined || chance < 1;
};

/** What fires an event from within the model, if anything does. */
function innerCause({ hasTimer, hasCondition, hasSender }: FlowElement): string | undefined {
  if (hasTimer) return 'its timer is due';
  if (hasCondition) return 'its condition holds';
  return hasSender ? 'the model sends it' : undefined;
}

function defaultChance({ element, isSideEvent }: Step, plan: Plan): number {
  const isDrawnArm = element.host !== undefined && plan.steps.get(element.host)!.arms !== undefined;
  if (isSideEvent) return 0;
  if (element.hasCondition && isDrawnArm) return 1;
  return innerCause(element) === undefined ? 1 : 0;
}

/** The start event of an ordinary sub-process is not awaited. */
const opensWait = (element: FlowElement): boolean =>
  isAwaited(element) && !element.needsThrow && (element.type !== 'startEvent' || !!element.parent?.triggeredByEvent);

function chanceOf(step: Step, plan: Plan): Fields['chance'] {
  const { element, isSideEvent, duration } = step;
  if (!opensWait(element)) return undefined;
  const cause = innerCause(element);
  const caveats = [];
  if (cause) caveats.push(`It also fires when ${cause}, whatever its chance.`);
  if (isSideEvent && duration) caveats.push('It fires only if its duration is over while it is still awaited.');
  if (element.host?.type === 'eventBasedGateway') {
    caveats.push('This is the chance that it comes at all, and the arm that comes first wins. Weights set the shares.');
  }
  return withCaveat({ default: defaultChance(step, plan) }, caveats.join(' '));
}

function durationOf(step: Step, plan: Plan): Fields['duration'] {
  const { element, isCatch, duration, chance = defaultChance(step, plan) } = step;
  if (isWork(element)) return { kind: 'work' };
  if (isActivity(element) && !isCatch) {
    const isCounted = duration !== undefined && !element.triggeredByEvent;
    return isCounted ? { kind: 'work', caveat: 'It comes before the time that its body takes.' } : undefined;
  }
  if (!opensWait(element) || chance === 0) return undefined;
  const cause = innerCause(element);
  return withCaveat({ kind: 'event' } as const, cause && `It fires earlier if ${cause} by then.`);
}

/** Why an event's duration does not count, as the end of a sentence. */
export function whyNoDuration({ element }: Step): string {
  if (!opensWait(element)) return 'nothing outside the model can fire it';
  const cause = innerCause(element);
  return cause ? `it fires when ${cause}, and has no chance to come from outside` : 'its chance is 0';
}
