import type { Actor } from './audit.js';
import type { Starts } from './changes.js';
import type { HistoryOptions, HistoryQuery, HistoryWrite, StoredOutcome, StoredRun } from './history.js';
import type { HandlerName, ModelNames } from './names.js';
import type { InstanceSummary } from './queries.js';
import type { Duration } from './values.js';
import type { AnyHandler, HandlerOptions } from './work.js';

type HandlerEntry = AnyHandler | ({ handler: AnyHandler } & HandlerOptions);
type Handlers<Name extends string> = string extends Name
  ? Record<string, HandlerEntry>
  : { [N in Name]?: HandlerEntry };

/** The settings of `createEngine`. */
export interface EngineOptions<Models extends ModelNames = ModelNames> {
  /** Where the time comes from. The default is `'system'`; a `'manual'` clock moves only by `advance`. */
  clock?: 'system' | 'manual' | Clock;
  /** The time at which a manual clock begins, in milliseconds since 1970. The default is 0. */
  now?: number;
  /** A whole number that makes ids and the scripts' `Math.random` repeatable. A restored snapshot brings its own. */
  seed?: number;
  /** An IANA name, for cron, for timers without an offset, and for FEEL's `now()` and `today()`. The default is UTC. */
  timeZone?: string;
  /** By default a fault fails its instance. With `'incident'` only its token stops, until `retry`. */
  onFault?: 'fail' | 'incident';
  limits?: Partial<Limits>;
  /** The same as calling `handle` for each entry. */
  handlers?: Handlers<HandlerName<Models>>;
  /** Keeps the state. It is read once, by `createEngine`; after that the engine writes what changes. */
  store?: Store;
  /** Keeps the events and the outcome of each instance, for `find` and `inspect`: in the store, or else in memory. */
  history?: boolean | HistoryOptions;
  /** Traces and metrics: the result of `openTelemetry()`, from `bpmn-wasm/opentelemetry`. */
  telemetry?: Telemetry;
  /**
   * By default a damaged record keeps the store from opening. With `'setAside'`, its instance goes to `onError` and
   * stays in the store, and the others run.
   */
  onDamaged?: 'refuse' | 'setAside';
  /** Receives what listeners throw, and a failure that stops the engine. The default is `console.error`. */
  onError?: (error: unknown) => void;
  /** Other places to load the two modules from, for hosts and bundlers that lose the package's own files. */
  wasm?: { engine?: WasmSource; sandbox?: WasmSource };
}

/** What `openTelemetry` gives. Only an engine reads it. */
export interface Telemetry {
  readonly kind: 'opentelemetry';
}

/** A `WebAssembly.Module`, its bytes, or its URL. In Node a file path will do too. */
// TypeScript declares the first as any object, and only for pages.
export type WasmSource = object | string;

/** A clock that the host supplies. */
export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Asks for a call of `engine.tick()` at this time or later. Each request replaces the last; null withdraws it. */
  wakeAt(time: number | null): void;
  /** With a store: while handlers run, a wake-up is asked for this many milliseconds ahead. The default is 30,000. */
  lease?: number;
}

/** Texts by key. Only one engine at a time may write to a store. A wrapper around a store passes the `session` on. */
export interface Store {
  load(session?: StoreSession): Iterable<[string, string]> | Promise<Iterable<[string, string]>>;
  /** Applies all the changes or none. A value of null deletes its record. The next write waits for this one. */
  write(changes: [string, string | null][], session?: StoreSession): void | Promise<void>;
  /** Called once, after the last write, when the engine has closed, has stopped or could not open. */
  close?(session?: StoreSession): void | Promise<void>;

  /** For `history`, a store needs this and the next two, and its `write` must hold `session.history()`. */
  findHistory?(
    query: HistoryQuery,
    session?: StoreSession,
  ): Omit<StoredOutcome, 'json'>[] | Promise<Omit<StoredOutcome, 'json'>[]>;
  /** Gives the last run of an id. */
  readHistory?(instanceId: string, session?: StoreSession): StoredRun | undefined | Promise<StoredRun | undefined>;
  /** Gives the `limit` runs that ended first, in the order of their ends. */
  oldestHistory?(limit: number, session?: StoreSession): InstanceSummary[] | Promise<InstanceSummary[]>;
}

/** An engine, as its store sees it. The engine passes the same object to every call. */
export interface StoreSession {
  /** The `seq` of the last event that listeners got and that the write under way holds, or 0 if there is none. */
  readonly seq: number;
  /**
   * For a write that had to wait: gives the changes since then, which that write must hold too, after its own. Gives
   * undefined while listeners have yet to hear of them. Throws if the engine has failed meanwhile.
   */
  catchUp(): [string, string | null][] | undefined;
  /** With `history`: what the write under way must hold beside the changes, in the same transaction. Ask after `catchUp`. */
  history?(): HistoryWrite | undefined;
  /** Stops the engine with `STORE_FAILED`, as a failed write does. */
  stop(cause: unknown): void;
  /** Reads a duration among the store's options. `name` is for the error. */
  milliseconds(duration: Duration, name: string): number;
}

/** Going over one of these gives `LIMIT_EXCEEDED`, with its name in `details.limit`. */
export interface Limits {
  /** The size of one document. Default 32 MiB. */
  documentBytes: number;
  /** The depth of sub-processes and of values. Default 256; values never go deeper than 1,024. */
  nesting: number;
  /** The size, as JSON, of the variables in one call. Default 16 MiB. */
  variableBytes: number;
  /** Steps in a row with no input from outside. Default 1,000,000. */
  stepsWithoutWait: number;
  /** Live tracks in one instance. Default 200,000. */
  tracksPerInstance: number;
  /** The depth of call activities. Default 1,000. */
  callDepth: number;
  /** Messages that wait for a receiver. Default 10,000. */
  inboxMessages: number;
  /** The work that one expression or script may do. Default 20,000,000. */
  scriptFuel: number;
  /**
   * What one engine may hold. Default 2 GiB. New instances are refused from seven eighths of it, so that the live ones
   * have room to finish. Stored state always loads.
   */
  memoryBytes?: number;
}

/** The settings of `deploy`. */
export interface DeployOptions {
  /** Runs any sketch as far as it makes sense: errors become warnings, and what the model leaves open is asked for. */
  simulate?: boolean;
  /**
   * By default an inclusive join waits for every token that can reach one of its empty incoming flows. With
   * `'standard'` it does not wait for a token that can also reach a flow where one has arrived.
   */
  inclusiveJoin?: 'conservative' | 'standard';
}

/** The settings of `start`. */
export interface StartOptions extends Actor, Starts {
  /** An id of your own. While an instance with this id is live, another gives `ALREADY_EXISTS`. */
  id?: string;
  /** The correlation key of those message waits that have no key expression. */
  key?: string | number;
  /** The default is the latest. */
  version?: number;
  /** The id of the start event to begin at. Required if there are several and not exactly one lacks a trigger. */
  startEvent?: string;
  /** With `startBefore` or `startAfter`: starts the instance even if it could never end. */
  force?: boolean;
}

/** The settings of `idle` and `advance`. */
export interface Settle {
  /** Whether to wait for asynchronous handlers. The default is `'await'`. */
  handlers?: 'await' | 'ignore';
}
