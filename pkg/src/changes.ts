// The calls that change live instances.
import { actingAs, actorChecks, actorOptions } from './actor.js';
import { ids, startChecks } from './arguments.js';
import { count, fields, flag, isRecord, mismatch, oneOf, record, text, type Check } from './check.js';
import type { Runtime } from './runtime.js';
import type { InstanceSelector, MigrationPlan, MigrationResult } from './types/changes.js';
import type { Engine } from './types/engine.js';
import type { Diagnostic } from './types/values.js';

/** The core is offered so many instances at a time. It takes fewer if they are large. */
const SLICE = 500;

export const elementMap: Check<Record<string, string | null>> = (value, name) => {
  const entries = Object.entries(record(value, name));
  return Object.fromEntries(
    entries.map(([from, to]) => [text(from, name), to === null ? null : text(to, `${name}.${from}`)]),
  );
};

export const migrationChecks = { map: elementMap, timers: oneOf('keep', 'recompute'), force: flag, ...actorChecks };
const versionOfProcess = fields({ processId: text, version: count });
const migrationPlan = fields<MigrationPlan>({ to: versionOfProcess, ...migrationChecks, dryRun: flag });
const modification = fields({
  cancel: ids,
  ...startChecks,
  within: text,
  variables: record,
  dryRun: flag,
  ...actorChecks,
});

const selection: Check<string[] | InstanceSelector> = (value, name) => {
  if (Array.isArray(value)) return [...new Set(ids(value, name))];
  if (!isRecord(value)) throw mismatch(name, 'an array of ids, or an object with a processId', value);
  const { processId, version } = versionOfProcess(value, name);
  return { processId: text(processId, `${name}.processId`), version };
};

export function changesOf(runtime: Runtime): Pick<Engine, 'migrate' | 'modify' | 'skip'> {
  const { link, loop } = runtime;
  /** The core holds one migration at a time. */
  let lastMigration: Promise<unknown> = Promise.resolve();

  return {
    async migrate(instances, plan) {
      const [selected, checked] = [selection(instances, 'instances'), migrationPlan(plan, 'plan')];
      const result = lastMigration.then(() => migrate(runtime, selected, checked));
      lastMigration = result.catch(() => {});
      return result;
    },

    async modify(instanceId, change) {
      text(instanceId, 'instanceId');
      const { variables, by, reason, ...tokens } = modification(record(change, 'change'), 'change');
      const json = link.encode(variables);
      loop.command(actingAs({ by, reason }, (core) => core.modify(instanceId, tokens, json)));
      await runtime.flush();
    },

    skip(incidentId, variables, options) {
      const actor = actorOptions(options, 'options');
      const json = link.encode(variables);
      loop.command(actingAs(actor, (core) => core.skip(text(incidentId, 'incidentId'), json)));
    },
  };
}

/** Each slice is written before the next begins, and other tasks run in between. */
async function migrate(
  runtime: Runtime,
  selected: string[] | InstanceSelector,
  { to = {}, by, reason, ...settings }: MigrationPlan,
): Promise<MigrationResult> {
  const { link, loop, instances } = runtime;
  const source = Array.isArray(selected) ? undefined : selected;
  const processId = to.processId ?? source?.processId;
  const version = processId === undefined ? to.version : link.core.findVersion(processId, to.version);
  const all = Array.isArray(selected) ? selected : idsOf(runtime, selected, processId!, version!);
  const result: MigrationResult = { migrated: [], refused: [] };

  /** Gives the number of instances that the core has dealt with. */
  function migrateSlice(slice: string[]): number {
    const answers = JSON.parse(link.core.migrate(slice, source?.processId)) as (Diagnostic[] | null)[];
    for (const [index, diagnostics] of answers.entries()) {
      const instanceId = slice[index]!;
      // It has ended since it was selected.
      if (diagnostics === null) continue;
      if (diagnostics.length > 0) {
        result.refused.push({ instanceId, diagnostics });
      } else {
        result.migrated.push(instanceId);
        if (to.processId !== undefined && !settings.dryRun) instances.setProcess(instanceId, to.processId);
      }
    }
    return answers.length;
  }

  link.core.setMigration({ processId, version, ...settings });
  try {
    for (let done = 0; done < all.length;) {
      if (done > 0) await new Promise<void>((resolve) => link.timers.set(resolve, 0));
      const slice = all.slice(done, done + SLICE);
      done += loop.command(actingAs({ by, reason }, () => migrateSlice(slice)));
      await runtime.flush();
    }
  } finally {
    if (link.isOpen) link.core.setMigration(undefined);
  }
  return result;
}

function idsOf({ link }: Runtime, source: InstanceSelector, targetProcessId: string, targetVersion: number): string[] {
  const exceptVersion = targetProcessId === source.processId ? targetVersion : undefined;
  return JSON.parse(link.core.instanceIds(source.processId, source.version, exceptVersion)) as string[];
}
