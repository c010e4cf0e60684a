// What the engine says when a diagram is deployed, for a modeler to show while it is drawn.
import type { Api } from '../entry.js';
import { EngineError } from '../errors.js';
import type { DeployOptions, Diagnostic, EngineOptions } from '../public.js';

/** A diagnostic of `deploy`. An error keeps the document from being deployed, except in a simulation. */
export interface DeployDiagnostic extends Diagnostic {
  severity: 'error' | 'warning';
}

type Options = Pick<DeployOptions, 'inclusiveJoin'> & Pick<EngineOptions, 'wasm'>;

export async function diagnose(
  createEngine: Api['createEngine'],
  xml: string,
  { wasm, inclusiveJoin }: Options,
): Promise<DeployDiagnostic[]> {
  const engine = await createEngine({ wasm, clock: 'manual' });
  const deploy = async (simulate: boolean): Promise<{ errors?: Diagnostic[]; warnings?: Diagnostic[] }> => {
    try {
      return await engine.deploy(xml, { simulate, inclusiveJoin });
    } catch (error) {
      if (error instanceof EngineError && error.diagnostics.length > 0) return { errors: error.diagnostics };
      throw error;
    }
  };
  try {
    const strict = await deploy(false);
    // A process that is not executable is meant as a drawing, which is no fault.
    const errors = (strict.errors ?? []).filter(({ code }) => code !== 'NOT_EXECUTABLE');
    // A refusal lists no warnings. A simulation has them, and repeats the errors among them.
    const warnings = strict.warnings ?? (await deploy(true)).warnings ?? [];
    const keyOf = ({ code, elementId }: Diagnostic): string => `${code} ${elementId}`;
    const refused = new Set(errors.map(keyOf));
    return [
      ...errors.map((error) => ({ ...error, severity: 'error' as const })),
      ...warnings
        .filter((warning) => !refused.has(keyOf(warning)))
        .map((warning) => ({ ...warning, severity: 'warning' as const })),
    ];
  } finally {
    await engine.close();
  }
}
