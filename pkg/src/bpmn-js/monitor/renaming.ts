// The diagram is that of the version which an instance runs now, but its older events have the ids of earlier ones.
import type { EngineEvent } from '../../public.js';

/** Gives the events with the ids that their elements have after the last migration. */
export function withPresentIds(events: EngineEvent[]): EngineEvent[] {
  let presentIds = new Map<string, string>();
  const present = (id: string): string => presentIds.get(id) ?? id;
  const renamed = [...events].reverse().map((event) => {
    if (event.type === 'instance.migrated') {
      const earlier = Object.entries(event.map).map(([from, to]) => [from, present(to)] as const);
      presentIds = new Map([...presentIds, ...earlier]);
    }
    return presentIds.size === 0 ? event : rename(event, present);
  });
  return renamed.reverse();
}

function rename(event: EngineEvent, present: (id: string) => string): EngineEvent {
  switch (event.type) {
    case 'wait.opened':
      return { ...event, wait: { ...event.wait, elementId: present(event.wait.elementId) } };
    case 'instance.modified':
      return { ...event, startBefore: event.startBefore.map(present), startAfter: event.startAfter.map(present) };
    default:
      return 'elementId' in event ? { ...event, elementId: present(event.elementId) } : event;
  }
}
