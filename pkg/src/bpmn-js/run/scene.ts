// What the events so far add up to. It is plain data, so that a copy can be kept for each point of the history.
import type { EngineEvent, Variables } from '../../public.js';
import type { Model } from '../model.js';

/** How many ended instances stay on show. */
const ENDED_KEPT = 20;

export interface Actor {
  id: string;
  /** Counted from 1, in the order of starting. It decides the colour. */
  number: number;
  processId: string;
  status: 'active' | 'stuck' | 'completed' | 'terminated' | 'failed';
  lastVariables?: Variables;
  /** By element: how many tokens are in it. */
  entered: Map<string, number>;
  /** By track: the gateway that it has reached but not entered, as at a join. */
  parked: Map<string, string>;
  /** The flow whose condition held in the instance's latest event. */
  justHeld?: string;
  /** By choice: the flow that it offers beside the undecided ones, although its condition holds. */
  holding: Map<string, string>;
}

export interface Scene {
  started: number;
  actors: Map<string, Actor>;
  /** The latest result at each flow or event. */
  conditions: Map<string, { expression: string; result: boolean }>;
  taken: Set<string>;
}

export const emptyScene = (): Scene => ({ started: 0, actors: new Map(), conditions: new Map(), taken: new Set() });

export const isLive = ({ status }: Actor): boolean => status === 'active' || status === 'stuck';

export function apply(scene: Scene, event: EngineEvent, model: Model): void {
  if (event.type === 'instance.started') {
    const { instanceId: id, processId } = event;
    scene.actors.set(id, {
      id,
      number: ++scene.started,
      processId,
      status: 'active',
      entered: new Map(),
      parked: new Map(),
      holding: new Map(),
    });
  }
  const actor = 'instanceId' in event && scene.actors.get(event.instanceId);
  if (!actor) return;
  const { justHeld } = actor;
  actor.justHeld = event.type === 'condition.evaluated' && event.result ? event.elementId : undefined;
  switch (event.type) {
    case 'wait.opened':
      if (event.wait.kind === 'choice' && justHeld) actor.holding.set(event.wait.id, justHeld);
      return;
    case 'wait.closed':
      return void actor.holding.delete(event.waitId);
    case 'element.entered':
      actor.status = 'active';
      actor.parked.delete(event.trackId ?? '');
      return add(actor.entered, event.elementId, 1);
    case 'element.completed':
    case 'element.cancelled':
      return add(actor.entered, event.elementId, -1);
    case 'flow.taken': {
      scene.taken.add(event.elementId);
      const target = model.get(event.elementId)?.targetRef?.id;
      if (event.trackId && target && model.is(target, 'Gateway')) actor.parked.set(event.trackId, target);
      return;
    }
    case 'track.merged':
    case 'track.ended':
      return void actor.parked.delete(event.trackId ?? '');
    case 'condition.evaluated':
      return void scene.conditions.set(event.elementId, { expression: event.expression, result: event.result });
    case 'instance.stuck':
      actor.status = 'stuck';
      return;
    case 'instance.completed':
      actor.lastVariables = event.variables;
      return end(scene, actor, 'completed');
    case 'instance.terminated':
      return end(scene, actor, 'terminated');
    case 'instance.failed':
      return end(scene, actor, 'failed');
  }
}

/** By element: how many of the instance's tokens are there. */
export function tokensOf({ entered, parked }: Actor): Map<string, number> {
  const tokens = new Map(entered);
  for (const gateway of parked.values()) add(tokens, gateway, 1);
  return tokens;
}

export function add(counts: Map<string, number>, key: string, amount: number): void {
  const count = (counts.get(key) ?? 0) + amount;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}

function end(scene: Scene, actor: Actor, status: Actor['status']): void {
  actor.status = status;
  actor.entered.clear();
  actor.parked.clear();
  const ended = [...scene.actors.values()].filter((other) => other !== actor && !isLive(other));
  for (const { id } of ended.slice(0, -ENDED_KEPT)) scene.actors.delete(id);
}
