import type { Interval, Timeline } from '../../simulate/types.js';

export type Unit = 'time' | 'share' | 'number' | 'money';

export interface Figure {
  kind: 'cases' | 'ending' | 'pool' | 'task' | 'element';
  /** The id of the element, or what else tells the subject from the others of its kind. */
  id: string;
  subject: string;
  label: string;
  unit: Unit;
  /** It is missing where a pool is overloaded, so that the figure would only grow with the number of runs. */
  value: number | undefined;
  interval?: Interval;
  /** Whether a comparison shows it. */
  isMain: boolean;
}

/** What a comparison needs of a result. It does not refer to the diagram, which may be edited in between. */
export interface Summary {
  figures: Figure[];
  /** By setting, what the scenario sets, in the words of the form. */
  settings: Map<string, { name: string; text: string }>;
  timeline?: Timeline;
  /** How often the diagram had been edited. */
  edition: number;
}
