// What the user can do now. The diagram, the panel and the service all act through these.
import { EngineError, type Deployment, type Wait } from '../../public.js';
import type { Icon } from '../dom.js';
import type { Model } from '../model.js';
import { variablesOf, type Settings } from '../settings.js';
import type { Run } from './run.js';

/** What actions need of the session. */
export interface ActionTarget {
  readonly model: Model;
  readonly run: Run;
  readonly deployment: Deployment;
  readonly settings: Settings;
  readonly picked: Set<string>;
  goOn(action: () => void): void;
  changed(): void;
}

export interface Action {
  /** The element to click. */
  elementId: string;
  icon: Icon;
  /** The whole action in words, as in “Fire Payment received”. */
  label: string;
  /** The text of a button that stands beside the element's name. */
  short: string;
  /** Whether the flow is picked, where several flows can be chosen together. */
  pressed?: boolean;
  /** Whether it begins a new instance. */
  isStart?: boolean;
  take: () => void;
}

export function startActions(session: ActionTarget): Action[] {
  const { model, run, deployment, settings } = session;
  return deployment.processes.flatMap(({ id: processId, startEvents }) => {
    const action = (elementId: string, startEvent?: string): Action => ({
      elementId,
      icon: 'play',
      label: `Start at ${model.name(elementId)}`,
      short: 'Start',
      isStart: true,
      take: () =>
        session.goOn(() => run.act((engine) => engine.start(processId, variablesOf(settings), { startEvent }))),
    });
    if (startEvents.length > 0) return startEvents.map(({ id }) => action(id, id));
    const first = model.firstNode(processId);
    return first ? [action(first.id)] : [];
  });
}

export function actionsOf(wait: Wait, session: ActionTarget): Action[] {
  const { model, run } = session;
  const { id, elementId, instanceId } = wait;
  const name = model.name(elementId);
  const action = (icon: Icon, short: string, past: string, call: 'complete' | 'retry' = 'complete'): Action[] => {
    const line = { text: `${past} ${name}`, tone: 'action', elementId, instanceId } as const;
    const take = (): void => session.goOn(() => run.act((engine) => engine[call](id), line));
    return [{ elementId, icon, label: `${short} ${name}`, short, take }];
  };
  switch (wait.kind) {
    case 'join':
      return [];
    case 'choice':
      return choiceActions(wait, session);
    case 'incident':
      return action('reset', 'Retry', 'Retried', 'retry');
    case 'pause':
      return action('play', 'Continue', 'Continued');
    case 'job':
    case 'user':
      return action('check', 'Complete', 'Completed');
    case 'trigger':
      if (!wait.elements) return action('fire', 'Fire', 'Fired');
      return [
        ...wait.elements.map((inner) => activation(wait, inner, session)),
        ...action('check', 'Finish', 'Finished'),
      ];
    default:
      return action('fire', 'Fire', 'Fired');
  }
}

/** Starts an element of the ad-hoc sub-process that waits. */
function activation({ id: waitId, instanceId }: Wait, elementId: string, session: ActionTarget): Action {
  const name = session.model.name(elementId);
  const line = { text: `Started ${name}`, tone: 'action', elementId, instanceId } as const;
  const take = (): void =>
    session.goOn(() => session.run.act((engine) => engine.step({ kind: 'activate', elementId, waitId }), line));
  return { elementId, icon: 'play', label: `Start ${name}`, short: 'Start', take };
}

function choiceActions(wait: Extract<Wait, { kind: 'choice' }>, session: ActionTarget): Action[] {
  const { model, run, picked } = session;
  const { id, elementId, instanceId, flows, multiple } = wait;
  const choose = (chosen: string[]): void => {
    const text = `Chose ${chosen.map((flow) => model.branchName(flow)).join(', ') || 'no flow'}`;
    try {
      session.goOn(() =>
        run.act((engine) => engine.choose(id, chosen), { text, tone: 'action', elementId, instanceId }),
      );
    } catch (error) {
      // The engine's message lists the flows by their ids.
      if (chosen.length > 0 || !(error instanceof EngineError && error.code === 'INVALID_ARGUMENT')) throw error;
      throw new EngineError(error.code, 'Pick at least one flow, and then confirm.');
    }
    for (const flow of chosen) picked.delete(flow);
  };
  const pick = (flow: string): void => {
    if (!picked.delete(flow)) picked.add(flow);
    session.changed();
  };
  const branches = flows.map((flow): Action => ({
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
