// Brings what an engine has loaded in line with the `models` of its object.
import { deployOptions, documentSource } from '../arguments.js';
import { list } from '../check.js';
import { EngineError } from '../errors.js';
import type { Link } from '../link.js';
import type { MigrationPlan } from '../types/changes.js';
import type { Engine } from '../types/engine.js';
import type { DurableOptions } from './types.js';

const documents = list((model, name) =>
  documentSource(model instanceof ArrayBuffer ? new Uint8Array(model) : model, name),
);

/** Call this before anything runs, so that a process that has left the models cannot start once more. */
export async function deployModels(link: Link, models: unknown, { inclusiveJoin }: DurableOptions): Promise<void> {
  const options = deployOptions({ inclusiveJoin }, 'options');
  for (const [index, document] of documents(models, 'models').entries()) {
    const compile = (): void => {
      if (typeof document === 'string') link.core.list(document, options);
      else link.core.listBytes(document, options);
    };
    try {
      await link.withSandbox(compile);
    } catch (error) {
      if (!(error instanceof EngineError) || link.failure) throw error;
      const { code, message, diagnostics, details } = error;
      throw new EngineError(code, `models[${index}]: ${message}`, { diagnostics, details });
    }
  }
  link.call((core) => core.deployListed());
}

/** Moves the instances that are on an older version to the latest. Each that has to stay is reported. */
export async function migrateToLatest(
  engine: Engine,
  plan: MigrationPlan,
  report: (error: EngineError) => void,
): Promise<void> {
  const versions = engine.deployments();
  const outdated = versions.filter(({ processId, version, instances }) => {
    return instances > 0 && versions.some((other) => other.processId === processId && other.version > version);
  });
  // One call for all of them, because tokens run and timers fire after the first.
  const ids: string[] = [];
  for (const { processId, version } of outdated) {
    let after: string | undefined;
    do {
      const page = await engine.find({ processId, version, status: 'active', after });
      ids.push(...page.items.map(({ id }) => id));
      after = page.next;
    } while (after !== undefined);
  }
  const { refused } = await engine.migrate(ids.reverse(), plan);
  for (const { instanceId, diagnostics } of refused) {
    const { elementId, message } = diagnostics[0]!;
    const reason = elementId === undefined ? message : `'${elementId}': ${message}`;
    report(new EngineError('INVALID_ARGUMENT', `'${instanceId}' stays on its version: ${reason}`, { diagnostics }));
  }
}
