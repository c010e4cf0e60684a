// What the user can do now. The diagram, the panel and the service all act through these.
import type { Wait } from '../../public.js';
import type { Icon } from '../dom.js';
import type { Session } from '../session.js';

export interface Offer {
  /** The element to click. */
  elementId: string;
  icon: Icon;
  /** Says it all, as in “Fire Payment received”. */
  label: string;
  /** Enough beside the element's name. */
  short: string;
  /** For one of several flows that can be chosen together. */
  pressed?: boolean;
  take: () => void;
}

export function startOffers(session: Session): Offer[] {
  const { model, run, deployment, settings } = session;
  return deployment.processes.flatMap(({ id: processId, startEvents }) => {
    const offer = (elementId: string, startEvent?: string): Offer => ({
      elementId,
      icon: 'play',
      label: `Start at ${model.name(elementId)}`,
      short: 'Start',
      take: () => session.goOn(() => run.act((engine) => engine.start(processId, settings.variables, { startEvent }))),
    });
    if (startEvents.length > 0) return startEvents.map(({ id }) => offer(id, id));
    const first = model.firstNode(processId);
    return first ? [offer(first.id)] : [];
  });
}

export function offersOf(wait: Wait, session: Session): Offer[] {
  const { model, run } = session;
  const { id, elementId, instanceId } = wait;
  const name = model.name(elementId);
  const offer = (icon: Icon, short: string, past: string, call: 'complete' | 'retry' = 'complete'): Offer[] => {
    const line = { text: `${past} ${name}`, tone: 'action', elementId, instanceId } as const;
    const take = (): void => session.goOn(() => run.act((engine) => engine[call](id), line));
    return [{ elementId, icon, label: `${short} ${name}`, short, take }];
  };
  switch (wait.kind) {
    case 'join':
      return [];
    case 'choice':
      return choiceOffers(wait, session);
    case 'incident':
      return offer('reset', 'Retry', 'Retried', 'retry');
    case 'pause':
      return offer('play', 'Continue', 'Continued');
    case 'job':
    case 'user':
      return offer('check', 'Complete', 'Completed');
    default:
      return offer('fire', 'Fire', 'Fired');
  }
}

function choiceOffers(wait: Extract<Wait, { kind: 'choice' }>, session: Session): Offer[] {
  const { model, run, picked } = session;
  const { id, elementId, instanceId, flows, multiple } = wait;
  const choose = (chosen: string[]): void => {
    const text = `Chose ${chosen.map((flow) => model.branchName(flow)).join(', ') || 'no flow'}`;
    session.goOn(() => run.act((engine) => engine.choose(id, chosen), { text, tone: 'action', elementId, instanceId }));
    for (const flow of chosen) picked.delete(flow);
  };
  const pick = (flow: string): void => {
    if (!picked.delete(flow)) picked.add(flow);
    session.changed();
  };
  const branches = flows.map((flow): Offer => ({
    elementId: flow,
    icon: multiple && picked.has(flow) ? 'check' : 'flow',
    label: `Choose ${model.branchName(flow)}`,
    short: model.branchName(flow),
    pressed: multiple ? picked.has(flow) : undefined,
    take: () => (multiple ? pick(flow) : choose([flow])),
  }));
  if (!multiple) return branches;
  const take = (): void => choose(flows.filter((flow) => picked.has(flow)));
  return [...branches, { elementId, icon: 'play', label: `Confirm ${model.name(elementId)}`, short: 'Confirm', take }];
}
