// The properties panel empties a timer whose kind is changed. This module brings the text back with its kind.
import type EventBus from 'diagram-js/lib/core/EventBus';
import type { ModuleDeclaration } from 'didi';
import { child, is, type Part, text } from '../parts';

const KINDS = ['timeDate', 'timeDuration', 'timeCycle'];

interface Update {
  context: { moddleElement: Part; properties: Record<string, Part | undefined> };
}

function rememberTimers(eventBus: EventBus): void {
  const earlier = new WeakMap<Part, Record<string, Part | undefined>>();
  eventBus.on<Update>('commandStack.element.updateModdleProperties.preExecute', ({ context }) => {
    const { moddleElement: timer, properties } = context;
    if (!is(timer, 'TimerEventDefinition')) return;
    const expressions = earlier.get(timer) ?? {};
    earlier.set(timer, expressions);
    for (const kind of KINDS.filter((name) => name in properties)) {
      const [present, next] = [child(timer, kind), properties[kind]];
      if (present) expressions[kind] = present;
      else if (next && !text(next, 'body')) properties[kind] = expressions[kind] ?? next;
    }
  });
}
rememberTimers.$inject = ['eventBus'];

export const lastingTimers: ModuleDeclaration = { __init__: [rememberTimers] };
