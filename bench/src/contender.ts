import type { Model } from './models.js';

export type Maybe<T> = T | Promise<T>;

/** An engine, in its fastest documented form. */
export interface Contender {
  name: string;
  /** Does all that can be done once per model. This is not timed. */
  prepare(model: Model): Promise<Runner>;
  /** Gives an action that takes the XML to where an instance could start, and tells whether the process is there. */
  deployer(xml: string): Maybe<() => Promise<boolean>>;
}

export interface Runner extends Lot {
  /** Runs one instance and lists the flow nodes that it completed. This is not timed. */
  trace(): Promise<string[]>;
  /** Runs one instance, and tells whether it reached its end. */
  run(): Maybe<boolean>;
}

/** Where instances wait for a message. */
export interface Lot {
  /** Starts an instance, and tells whether it waits. */
  park(key: string): Maybe<boolean>;
  /** Sends the message, and tells whether the instance then reached its end. */
  correlate(key: string): Maybe<boolean>;
  /** What it holds outside the JavaScript heap. */
  outsideBytes?(): number;
  /** The saved state of all that is parked. */
  snapshot?(): Maybe<unknown>;
}
