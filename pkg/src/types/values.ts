import type { Actor } from './audit.js';

/** Any value that JSON can express. */
export type Json = null | boolean | number | string | JsonArray | JsonObject;

// These two are interfaces because the types of Cloudflare's RPC would expand a recursive alias without end.

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface JsonArray extends Array<Json> {}

export interface JsonObject {
  [key: string]: Json;
}

/**
 * Named values. The engine stores what `JSON.stringify` makes of them, so a `Date` comes back as text. It refuses what
 * that would lose or reject: `NaN`, `Infinity`, a bigint, a `Map`, a `Set` or a cycle. What you read back is a copy.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a model gives no types, and `unknown` needs a cast at each use
export type Variables = Record<string, any>;

/** A number of milliseconds, or an ISO 8601 duration like `PT1H30M`. */
export type Duration = number | string;

/** An error or warning, and the place in the document that it is about. */
export interface Diagnostic {
  /** Does not change between releases. */
  code: string;
  message: string;
  elementId?: string;
  /** Counted from 1. */
  line?: number;
  /** Counted in characters, from 1. */
  column?: number;
  /** Facts for programs, so that none has to read the message. */
  details?: Record<string, Json>;
}

/** The contents of a deployed document. */
export interface Deployment {
  processes: {
    id: string;
    name?: string;
    version: number;
    startEvents: { id: string; trigger: 'none' | 'message' | 'signal' | 'timer' | 'condition' | 'multiple' }[];
    /** Its flow nodes and sequence flows, at all levels. Listed only with `simulate`. */
    elements?: ModelElement[];
  }[];
  /** The decisions and decision services of a DMN document. */
  decisions: { id: string; name?: string }[];
  /** Things that run, though perhaps not as their author meant. */
  warnings: Diagnostic[];
  /** Listed only with `simulate`, and only if the document has any. */
  annotations?: Annotations;
}

/** A name by which an element is tied to something outside its process. */
export interface Reference {
  /** The type of its jobs, a message or signal that it receives, or the process or decision that it calls. */
  kind: 'job' | 'message' | 'signal' | 'process' | 'decision';
  /** Missing if an expression computes it. */
  name?: string;
  elementId: string;
  line: number;
  column: number;
}

/** A flow node or sequence flow, for whatever drives a simulation. */
export interface ModelElement {
  id: string;
  name?: string;
  /** Its XML tag, such as `serviceTask`. */
  type: string;
  /** The sub-process that holds a flow node. */
  parentId?: string;
  /** The activity of a boundary event, or the event-based gateway of an arm. */
  hostId?: string;
  /** The ends of a sequence flow. */
  sourceId?: string;
  targetId?: string;
  /** The process of this document that it calls. */
  calls?: string;
  /** It is a default flow. */
  isDefault?: true;
  /** It is an event sub-process. */
  triggeredByEvent?: true;
  /** Something in this document sends it a message or signal. */
  hasSender?: true;
  /** It is an event with a timer that can be read. */
  hasTimer?: true;
  /** It is a sequence flow with a condition, or an event with one that can be read. */
  hasCondition?: true;
  /** It is an event that opens no wait, so that only a throw in the model can fire it. */
  needsThrow?: true;
  /** The groups and the priority that a user task names. */
  candidateGroups?: string[];
  priority?: number;
  /** An expression computes a user task's groups or its priority. */
  computesAssignment?: true;
}

/** The parts of a document that only a simulation reads. */
export interface Annotations {
  /** Each comes before those that lie within it. One without a label has its id as its name. */
  lanes: { name: string; elementIds: string[] }[];
  /** The elements `bw:scenario`, `bw:simulation` and `qbp:processSimulationInfo`, unchecked. */
  simulationSettings: SimulationSetting[];
}

/** An XML element that holds settings of a simulation. */
export interface SimulationSetting {
  /** Its tag, without a prefix. */
  name: string;
  /** For an outermost one, the id of the element that it extends. */
  ownerId?: string;
  /** Those that are not blank. */
  attributes: [name: string, value: string][];
  text: string;
  children: SimulationSetting[];
  line: number;
  column: number;
}

/** A message, which at most one instance receives. */
export interface Message<Name extends string = string> extends Actor {
  /** Its name in the model, or its id if it has no name. */
  message: Name;
  signal?: never;
  /** The correlation key, compared as text. */
  key?: string | number;
  variables?: Variables;
  /** Offers it to this instance alone. */
  instanceId?: string;
  /** A later message with this id, name and key is a `duplicate`, for the `ttl` and at least an hour. */
  id?: string;
  /** How long it waits in the inbox for a receiver. The default is an hour; with 0 it does not wait. */
  ttl?: Duration;
}

/** A signal, which reaches everything that waits for it now. */
export interface Signal<Name extends string = string> extends Actor {
  /** Its name in the model, or its id if it has no name. */
  signal: Name;
  message?: never;
  variables?: Variables;
}

/** What became of a published message or signal. */
export interface Receipt {
  outcome: 'delivered' | 'started' | 'buffered' | 'duplicate' | 'unheard';
  instanceIds: string[];
}

/** An engine's whole state as JSON. Only `format` is meant to be read. */
export interface Snapshot {
  readonly format: number;
}

/** How much an engine holds. */
export interface Stats {
  instances: number;
  tracks: number;
  waits: number;
  timers: number;
  inbox: number;
  droppedMessages: number;
  /** The size of its WebAssembly memory, which never shrinks. The shared sandbox is not counted. */
  memoryBytes: number;
}
