// Writes the names in some models as a TypeScript type.
import type { ModelNames, Reference } from '../hosts/node.js';
import { decisionNames, type ModelFile } from './files.js';

/** The lines are sorted, so that the order of the files and of their elements changes nothing. */
export function declarationLines(files: ModelFile[]): string[] {
  const processes = files.flatMap((file) => file.processes);
  const references = processes.flatMap((process) => process.references);
  const ofKind = (wanted: Reference['kind']): Reference[] => references.filter(({ kind }) => kind === wanted);
  const members: Record<keyof ModelNames, (string | undefined)[]> = {
    processId: processes.map(({ id }) => id),
    jobType: ofKind('job').map(({ name }) => name),
    jobElementId: ofKind('job').map(({ elementId }) => elementId),
    message: ofKind('message').map(({ name }) => name),
    signal: ofKind('signal').map(({ name }) => name),
    decision: decisionNames(files),
  };
  return [
    '// Written by `bpmn-wasm types`. Do not edit.',
    'export interface Models {',
    ...Object.entries(members).flatMap(([member, names]) => memberLines(member, names)),
    '}',
  ];
}

/** An undefined name is computed, and may be any text. Unlike `string`, `string & {}` lets an editor suggest the others. */
function memberLines(member: string, names: (string | undefined)[]): string[] {
  const fixed = new Set(names.filter((name) => name !== undefined));
  const types = [...fixed].sort().map((name) => JSON.stringify(name));
  if (names.includes(undefined)) types.push('(string & {})');
  if (types.length < 2) return [`  ${member}: ${types[0] ?? 'never'};`];
  return [`  ${member}:`, ...types.map((type, at) => `    | ${type}${at === types.length - 1 ? ';' : ''}`)];
}
