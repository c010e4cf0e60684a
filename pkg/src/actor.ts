// Lets any command say who gave it, and why.
import { fields, isPlain, rule } from './check.js';
import type { Core } from './link.js';
import type { Actor } from './types/audit.js';

/** Each event of the command repeats the text. */
const MAX_LENGTH = 4096;

const note = rule<string>(
  `a string of at most ${MAX_LENGTH} characters`,
  (value) => typeof value === 'string' && value.length <= MAX_LENGTH,
);

/** For the options of a call that takes more than these. */
export const actorChecks = { by: note, reason: note };
const actorFields = fields<Actor>(actorChecks);

/** These calls once took no options, and may be handed to `forEach` or a listener, which pass values of their own. */
export function actorOptions(value: unknown, name: string): Actor | undefined {
  return typeof value === 'string' || isPlain(value) ? actorFields(value, name) : undefined;
}

/** Wraps the action of a command, so that its events name the actor. */
export function actingAs<T>(actor: Actor | undefined, action: (core: Core) => T): (core: Core) => T {
  if (actor?.by === undefined && actor?.reason === undefined) return action;
  return (core) => {
    core.setActor(actor.by, actor.reason);
    try {
      return action(core);
    } finally {
      core.setActor(undefined, undefined);
    }
  };
}
