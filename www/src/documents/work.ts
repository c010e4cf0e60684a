import type { Variables } from 'bpmn-wasm';

export interface TextFile {
  name: string;
  xml: string;
}

/** A diagram with all that belongs to it. */
export interface Work extends TextFile {
  /** The processes and decisions that it calls. */
  beside?: TextFile[];
  variables?: Variables;
  /** The id of the example that it began as. */
  example?: string;
  /** What the editor dropped when the file was first opened. */
  losses?: string[];
  unsaved?: boolean;
}

const isTextFile = (value: Partial<TextFile> | null): boolean =>
  typeof value?.name === 'string' && typeof value.xml === 'string';

/** Reads what a link or the browser's storage holds. */
export function parseWork(json: string): Work {
  const work = JSON.parse(json) as Work;
  const { beside = [], variables = {}, losses = [] } = work;
  const isValid =
    isTextFile(work) &&
    beside.every(isTextFile) &&
    variables.constructor === Object &&
    losses.every((loss) => typeof loss === 'string');
  if (!isValid) throw new Error('It does not hold a diagram.');
  return work;
}
