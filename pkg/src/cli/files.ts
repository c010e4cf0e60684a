// Deploys the files that a command names, and finds what is amiss between them.
import {
  createEngine,
  EngineError,
  type Deployment,
  type DeployOptions,
  type Diagnostic,
  type Engine,
  type Reference,
} from '../hosts/node.js';
import { read, refusal, type Verdict } from './command.js';

export interface ModelFile extends Verdict {
  path: string;
  processes: { id: string; references: Reference[] }[];
  decisions: Deployment['decisions'];
}

export const isRefused = ({ errors }: ModelFile): boolean => errors.length > 0;

export async function deployFile(engine: Engine, path: string, options?: DeployOptions): Promise<ModelFile> {
  const bytes = await read(path);
  try {
    const { processes, decisions, warnings } = await engine.deploy(bytes, options);
    const described = processes.map(({ id }) => ({ id, references: engine.references(id) }));
    return { path, processes: described, decisions, errors: [], warnings };
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return { path, processes: [], decisions: [], ...refusal(error) };
  }
}

/** Deploys the file on an engine of its own, so that any number of files take no more memory than one. */
export async function examineFile(path: string, options?: DeployOptions): Promise<ModelFile> {
  const engine = await createEngine({ clock: 'manual' });
  try {
    return await deployFile(engine, path, options);
  } finally {
    await engine.close();
  }
}

/** A task may name a decision by its id or by its name. */
export function decisionNames(files: ModelFile[]): string[] {
  const decisions = files.flatMap((file) => file.decisions);
  return decisions.flatMap(({ id, name }) => (name === undefined ? [id] : [id, name]));
}

/** Warns of each call of a process or decision that none of the files defines. */
export function warnOfMissing(files: ModelFile[]): void {
  // A refused file may be the one that defines it.
  if (files.some(isRefused)) return;
  const defined = {
    process: new Set(files.flatMap(({ processes }) => processes.map(({ id }) => id))),
    decision: new Set(decisionNames(files)),
  };
  for (const { processes, warnings } of files) {
    for (const { kind, name, ...place } of processes.flatMap(({ references }) => references)) {
      if (kind !== 'process' && kind !== 'decision') continue;
      if (name === undefined || defined[kind].has(name)) continue;
      warnings.push({ code: 'NOT_FOUND', message: `none of the files defines the ${kind} '${name}'`, ...place });
    }
  }
}

/** Finds each process and decision that an earlier file defines too. Deployed together, the later would replace it. */
export function findDuplicates(files: ModelFile[]): [ModelFile, Diagnostic][] {
  const duplicates: [ModelFile, Diagnostic][] = [];
  const firstPaths = new Map<string, string>();
  for (const file of files) {
    for (const [kind, definitions] of Object.entries({ process: file.processes, decision: file.decisions })) {
      for (const { id } of definitions) {
        const subject = `the ${kind} '${id}'`;
        const first = firstPaths.get(subject);
        if (first === undefined) firstPaths.set(subject, file.path);
        else duplicates.push([file, { code: 'DUPLICATE_ID', message: `${subject} is in ${first} too`, elementId: id }]);
      }
    }
  }
  return duplicates;
}
