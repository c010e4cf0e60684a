import type { Session } from './session.js';
import type { Controls } from './controls.js';

/** What each part of the interface is given. */
export interface Context {
  simulation: Controls;
  session: Session;
  /** Runs what the user asked for, and shows a refusal instead of throwing it. */
  attempt: Attempt;
  /** Outlines an element, or nothing. */
  highlight: (elementId?: string) => void;
}

export type Attempt = (action: () => unknown) => void;

/** The class that gives an instance its colour. */
export const colourOf = (instance: number | undefined): string => (instance ? `bw-colour-${(instance - 1) % 8}` : '');
