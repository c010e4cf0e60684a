// What the events so far add up to. It is plain data, so that a copy can be kept for each point of the history.
import type { EngineEvent, Skip, Variables } from '../../public.js';
import type { Model } from '../model.js';

/** How many ended instances stay on show. */
const ENDED_KEPT = 20;

export interface ShownInstance {
  id: string;
  /** Counted from 1, in the order of starting. It decides the colour. */
  number: number;
  processId: string;
  status: 'active' | 'stuck' | 'completed' | 'terminated' | 'failed';
  /** Its process variables, which the engine forgets when the instance ends. */
  variables: Variables;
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
  /** By activity: why its work was passed over, if its latest run was. */
  skipped: Map<string, Skip>;
}

export const emptyScene = (): Scene => ({
  started: 0,
  instances: new Map(),
  conditions: new Map(),
  taken: new Set(),
  skipped: new Map(),
});

export const isLive = ({ status }: ShownInstance): boolean => status === 'active' || status === 'stuck';

export function apply(scene: Scene, event: EngineEvent, model: Model): void {
  if (event.type === 'instance.started') {
    const { instanceId: id, processId, variables } = event;
    scene.instances.set(id, {
      id,
      number: ++scene.started,
      processId,
      status: 'active',
      variables,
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
      // An iteration does not undo what was said of all the iterations.
      if (scene.skipped.get(event.elementId)?.reason !== 'noIterations') scene.skipped.delete(event.elementId);
      return add(instance.entered, event.elementId, 1);
    case 'iterations.started':
      scene.skipped.delete(event.elementId);
      return;
    case 'work.skipped':
      scene.skipped.set(event.elementId, event);
      return;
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
    case 'variables.changed':
      instance.variables = afterChange(instance.variables, event);
      return;
    case 'instance.stuck':
      instance.status = 'stuck';
      return;
    case 'instance.completed':
      instance.variables = event.variables;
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

function afterChange(before: Variables, change: Extract<EngineEvent, { type: 'variables.changed' }>): Variables {
  const { paths, variables, local = [] } = change;
  const after = new Map(Object.entries(before));
  // A variable that was removed has a path, but no value.
  for (const path of paths) if (!local.includes(path) && !Object.hasOwn(variables, path)) after.delete(path);
  for (const [name, value] of Object.entries(variables)) if (!local.includes(name)) after.set(name, value);
  return Object.fromEntries(after);
}

/** Variables are replaced and never changed, so the copy can share them. */
export function copyOf({ started, instances, conditions, taken, skipped }: Scene): Scene {
  const copies = new Map<string, ShownInstance>();
  for (const [id, instance] of instances)
    copies.set(id, { ...instance, entered: new Map(instance.entered), atGateway: new Map(instance.atGateway) });
  return {
    started,
    instances: copies,
    conditions: new Map(conditions),
    taken: new Set(taken),
    skipped: new Map(skipped),
  };
}

function end(scene: Scene, instance: ShownInstance, status: ShownInstance['status']): void {
  instance.status = status;
  instance.entered.clear();
  instance.atGateway.clear();
  const ended = [...scene.instances.values()].filter((other) => other !== instance && !isLive(other));
  for (const { id } of ended.slice(0, -ENDED_KEPT)) scene.instances.delete(id);
}
