// Brings what an engine has loaded in line with the `models` of its object.
import { deployOptions, documentSource } from '../arguments.js';
import { list } from '../check.js';
import { EngineError } from '../errors.js';
import type { Link } from '../link.js';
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
