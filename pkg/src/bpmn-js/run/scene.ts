// What the events so far add up to. It is plain data, so that a copy can be kept for each point of the history.
import type { EngineEvent, Variables } from '../../public.js';
import type { Model } from '../model.js';

/** How many ended instances stay on show. */
const ENDED_KEPT = 20;

export interface ShownInstance {
  id: string;
  /** Counted from 1, in the order of starting. It decides the colour. */
  number: number;
  processId: string;
  status: 'active' | 'stuck' | 'completed' | 'terminated' | 'failed';
  lastVariables?: Variables;
  /** By element: how many tokens are in it. */
  entered: Map<string, number>;
  /** By track: the gateway that it has reached but not entered, as at a join. */
  atGateway: Map<string, string>;
}

export interface Scene {
  started: number;
  instances: Map<string, ShownInstance>;
  /** The latest result at each flow or event. */
  conditions: Map<string, { expression: string; result: boolean }>;
  taken: Set<string>;
}

export const emptyScene = (): Scene => ({ started: 0, instances: new Map(), conditions: new Map(), taken: new Set() });

export const isLive = ({ status }: ShownInstance): boolean => status === 'active' || status === 'stuck';

export function apply(scene: Scene, event: EngineEvent, model: Model): void {
  if (event.type === 'instance.started') {
    const { instanceId: id, processId } = event;
    scene.instances.set(id, {
      id,
      number: ++scene.started,
      processId,
      status: 'active',
      entered: new Map(),
      atGateway: new Map(),
    });
  }
  const instance = 'instanceId' in event && scene.instances.get(event.instanceId);
  if (!instance) return;
  switch (event.type) {
    case 'element.entered':
      instance.status = 'active';
      instance.atGateway.delete(event.trackId ?? '');
      return add(instance.entered, event.elementId, 1);
    case 'element.completed':
    case 'element.cancelled':
      return add(instance.entered, event.elementId, -1);
    case 'flow.taken': {
      scene.taken.add(event.elementId);
      const target = model.get(event.elementId)?.targetRef?.id;
      if (event.trackId && target && model.is(target, 'Gateway')) instance.atGateway.set(event.trackId, target);
      return;
    }
    case 'track.merged':
    case 'track.ended':
      instance.atGateway.delete(event.trackId ?? '');
      return;
    case 'condition.evaluated':
      scene.conditions.set(event.elementId, { expression: event.expression, result: event.result });
      return;
    case 'instance.stuck':
      instance.status = 'stuck';
      return;
    case 'instance.completed':
      instance.lastVariables = event.variables;
      return end(scene, instance, 'completed');
    case 'instance.terminated':
      return end(scene, instance, 'terminated');
    case 'instance.failed':
      return end(scene, instance, 'failed');
  }
}

/** By element: how many of the instance's tokens are there. */
export function tokensOf({ entered, atGateway }: ShownInstance): Map<string, number> {
  const tokens = new Map(entered);
  for (const gateway of atGateway.values()) add(tokens, gateway, 1);
  return tokens;
}

export function add(counts: Map<string, number>, key: string, amount: number): void {
  const count = (counts.get(key) ?? 0) + amount;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}

function end(scene: Scene, instance: ShownInstance, status: ShownInstance['status']): void {
  instance.status = status;
  instance.entered.clear();
  instance.atGateway.clear();
  const ended = [...scene.instances.values()].filter((other) => other !== instance && !isLive(other));
  for (const { id } of ended.slice(0, -ENDED_KEPT)) scene.instances.delete(id);
}
