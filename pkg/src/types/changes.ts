import type { Actor } from './audit.js';
import type { Diagnostic, Variables } from './values.js';

/** What `migrate` and `modify` share. */
export interface ChangeOptions extends Actor {
  /** Gives the same answer, and changes nothing. */
  dryRun?: boolean;
  /** Makes the change even if the instance could then never end. Otherwise that is refused with `WOULD_DEADLOCK`. */
  force?: boolean;
}

/** The live instances of one version of a process. Without `version`, those that are not on the target yet. */
export interface InstanceSelector<ProcessId extends string = string> {
  processId: ProcessId;
  version?: number;
}

/** How instances move to another version. */
export interface MigrationPlan<ProcessId extends string = string> extends ChangeOptions {
  /** The default is the latest version of each instance's own process. */
  to?: { processId?: ProcessId; version?: number };
  /**
   * New ids by old ones, for flow nodes and sequence flows. An element that is left out goes to the one with the same
   * id. `null` says that an element has no counterpart.
   */
  map?: Record<string, string | null>;
  /** With `'recompute'`, timers follow the new model, counted from when they were armed. The default is `'keep'`. */
  timers?: 'keep' | 'recompute';
}

export interface MigrationResult {
  /** The ids of the instances that are now on the target version, or that would be but for `dryRun`. */
  migrated: string[];
  /** These are untouched. */
  refused: { instanceId: string; diagnostics: Diagnostic[] }[];
}

/** Where new tokens start. */
export interface Starts {
  /** Flow nodes or sequence flows that each get a token. Sub-processes around them open if they are not active. */
  startBefore?: readonly string[];
  /** Flow nodes that a token leaves without running them. */
  startAfter?: readonly string[];
}

/** Which tokens of an instance to cancel, and where to start new ones. */
export interface Modification extends Starts, ChangeOptions {
  /** The ids of waits, or of elements whose tokens are all cancelled. */
  cancel?: readonly string[];
  /** Where a sub-process is active several times, the id of a wait in the one that is meant. */
  within?: string;
  /** They are set before any token starts. */
  variables?: Variables;
}
