// What every host entry exports besides its functions.
export { BpmnError, EngineError, type ErrorCode } from './errors.js';
export type * from './types/audit.js';
export type * from './types/changes.js';
export type * from './types/engine.js';
export type * from './types/events.js';
export type * from './types/history.js';
export type { ModelNames } from './types/names.js';
export type * from './types/options.js';
export type * from './types/queries.js';
export type * from './types/values.js';
export type * from './types/work.js';
