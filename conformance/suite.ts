/** One check, which passes when `run` gives a value deeply equal to `expected`. */
export interface Case {
  /** Unique in its suite. */
  name: string;
  /** The cases of a group are counted apart. */
  group?: string;
  expected: unknown;
  run(): Promise<unknown>;
}

/** Lists the cases in a suite's own folder. */
export type Suite = (folder: string) => Promise<Case[]>;
