import type { Diagnostic, Engine, Variables } from '../public.js';
import type { SimulateOptions } from '../simulate/browser.js';

/** What the toolbar, the panel, the marks and the keys need of the `simulation` service, which documents each member. */
export interface Controls {
  readonly active: boolean;
  readonly playing: boolean;
  readonly engine: Engine | undefined;
  readonly diagnostics: readonly Diagnostic[];
  variables: Variables;
  speed: number;
  toggle(): Promise<void>;
  trigger(elementId: string): boolean;
  togglePause(activityId: string): void;
  play(): void;
  pause(): void;
  step(): void;
  skip(): Promise<void>;
  rewind(rowId: number): Promise<void>;
  reset(): Promise<void>;
  runMany(options: SimulateOptions): Promise<unknown>;
}
