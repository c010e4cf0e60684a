// The `scripts` option of bpmn-engine and bpmn-elements. The default one makes a new context for every evaluation.
import { compileFunction } from 'node:vm';

interface Owner {
  id: string;
  behaviour: { script?: string; conditionExpression?: { body: string } };
}

interface Script {
  execute(scope: { environment: { variables: object } }, next: (error: null, result: unknown) => void): void;
}

/** Compiles each script once for all instances. */
export function precompiledScripts(): object {
  const scripts = new Map<string, Script>();
  return {
    register({ id, behaviour: { script, conditionExpression } }: Owner): void {
      const body = conditionExpression ? `return ${conditionExpression.body}` : script;
      if (body === undefined || scripts.has(id)) return;
      const run = compileFunction(`with (variables) { ${body} }`, ['variables']) as (variables: object) => unknown;
      scripts.set(id, { execute: ({ environment }, next) => next(null, run(environment.variables)) });
    },
    getScript: (_language: string, { id }: Owner) => scripts.get(id),
  };
}
