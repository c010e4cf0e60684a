/**
 * The names in your models, each kind as a union of texts. `bpmn-wasm types` writes such a type, and with
 * `createEngine<Models>()` any other name does not compile. A kind that is left out is not checked.
 */
export interface ModelNames {
  processId?: string;
  jobType?: string;
  /** The ids of the elements that make jobs. A handler may be named by one. */
  jobElementId?: string;
  /** The messages that something receives. */
  message?: string;
  /** The signals that something receives. */
  signal?: string;
  /** The ids and the names of decisions. */
  decision?: string;
}

/** The names of one kind, or any text if the models do not list that kind. */
export type NameOf<Models, Kind extends keyof ModelNames> =
  Models extends Record<Kind, infer Name extends string> ? Name : string;

/** What a handler can be named by. An element's id will do only where the models list those, or no job types. */
export type HandlerName<Models> =
  '*' | NameOf<Models, 'jobType'> | (Models extends { jobElementId: infer Id extends string } ? Id : never);
