// Finds out why a choice is left to the user although its flows have conditions.
import type { Wait } from '../../public.js';
import { messageOf } from '../format.js';
import type { Run } from './run.js';

/** A condition that gave no answer. */
export interface UnansweredCondition {
  expression: string;
  cause?: string;
}

export class UnansweredConditions {
  readonly #byWait = new Map<string, UnansweredCondition[]>();

  constructor(
    readonly run: Run,
    readonly changed: () => void,
  ) {
    run.engine.subscribe((event) => {
      if (event.type === 'wait.closed') this.#byWait.delete(event.waitId);
      if (event.type === 'engine.restored') this.#byWait.clear();
    });
  }

  /** The causes come a moment later, and `changed` announces them. */
  of(wait: Wait): UnansweredCondition[] {
    if (wait.kind !== 'choice') return [];
    const known = this.#byWait.get(wait.id);
    if (known) return known;
    const { model, scene } = this.run;
    const holding = scene.instances.get(wait.instanceId)?.holding.get(wait.id);
    const undecided = wait.flows.filter((flow) => flow !== holding);
    const unanswered = undecided.flatMap((flow) => model.condition(flow) ?? []).map((expression) => ({ expression }));
    this.#byWait.set(wait.id, unanswered);
    // A sub-process has variables of its own, which cannot be read from here and would seem unset.
    if (model.get(wait.elementId)?.$parent?.$instanceOf('bpmn:Process'))
      for (const condition of unanswered) void this.#examine(condition, wait.instanceId);
    return unanswered;
  }

  async #examine(condition: UnansweredCondition, instanceId: string): Promise<void> {
    const { engine } = this.run;
    try {
      const value = await engine.evaluate(condition.expression, engine.instance(instanceId)?.variables);
      if (value === null) condition.cause = 'it is null, so a variable may be unset';
    } catch (error) {
      // Other failures are those of prose, or of a language that only the document declares.
      condition.cause = /the variable '[^']*' is not set$/.exec(messageOf(error))?.[0];
    }
    if (condition.cause) this.changed();
  }
}
