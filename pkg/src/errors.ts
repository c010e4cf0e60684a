import type { Diagnostic, Variables } from './types/values.js';

/** The kind of an `EngineError`. These names do not change between releases. */
export type ErrorCode =
  | 'INVALID_MODEL'
  | 'INVALID_ARGUMENT'
  | 'INVALID_SNAPSHOT'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'IN_USE'
  | 'LIMIT_EXCEEDED'
  | 'NO_FLOW_TAKEN'
  | 'EXPRESSION_FAILED'
  | 'UNCAUGHT_ERROR'
  | 'JOB_FAILED'
  | 'ACTIVATION_UNSATISFIABLE'
  | 'LOAD_FAILED'
  | 'STORE_FAILED'
  | 'DISCARDED'
  | 'CLOSED';

/** A call that the engine refused, or the fault that ended an instance. */
export class EngineError extends Error {
  override readonly name = 'EngineError';
  readonly code: ErrorCode;
  /** The element of the first diagnostic. */
  readonly elementId?: string;
  /** All the errors of a refused document, or the one fault of an instance. */
  readonly diagnostics: Diagnostic[];

  constructor(code: ErrorCode, message: string, details: { diagnostics?: Diagnostic[]; cause?: unknown } = {}) {
    super(message, details);
    this.code = code;
    this.diagnostics = details.diagnostics ?? [];
    this.elementId = this.diagnostics[0]?.elementId;
  }
}

/** A business error. A handler throws it, and the model matches it by `code`. */
export class BpmnError extends Error {
  override readonly name = 'BpmnError';

  constructor(
    readonly code: string,
    message?: string,
    readonly variables?: Variables,
  ) {
    super(message);
  }
}

export function invalid(message: string): EngineError {
  return new EngineError('INVALID_ARGUMENT', message);
}

export function exceeded(limit: string, value: number): EngineError {
  return new EngineError('LIMIT_EXCEEDED', `the limit ${limit} (${value}) is exceeded`);
}

/** Anything can be thrown, even a value that cannot become text. */
export function messageOf(thrown: unknown): string {
  try {
    return String((thrown as Partial<Error> | undefined)?.message || thrown);
  } catch {
    return 'an unknown error';
  }
}
