import type { Cause } from './types/audit.js';
import type { Diagnostic, Json, Variables } from './types/values.js';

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
  | 'JOB_TIMED_OUT'
  | 'ACTIVATION_UNSATISFIABLE'
  | 'LOAD_FAILED'
  | 'STORE_FAILED'
  | 'ENGINE_FAILED'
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
  /**
   * Facts for programs, so that none has to read the message: `option`, `limit`, `variable`, `jobId` and others. An
   * error with no facts of its own has those of its first diagnostic.
   */
  readonly details?: Record<string, Json>;

  constructor(
    code: ErrorCode,
    message: string,
    options: { diagnostics?: Diagnostic[]; details?: Record<string, Json>; cause?: unknown } = {},
  ) {
    super(message, options);
    this.code = code;
    this.diagnostics = options.diagnostics ?? [];
    this.elementId = this.diagnostics[0]?.elementId;
    this.details = options.details ?? this.diagnostics[0]?.details;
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

/** `option` is the full name of the argument or option at fault, such as `options.limits.nesting`. */
export function invalid(message: string, option?: string): EngineError {
  return new EngineError('INVALID_ARGUMENT', message, option === undefined ? {} : { details: { option } });
}

export function exceeded(limit: string, value: number): EngineError {
  return new EngineError('LIMIT_EXCEEDED', `the limit ${limit} (${value}) is exceeded`, { details: { limit } });
}

/** Anything can be thrown, even a value that cannot become text. */
export function messageOf(thrown: unknown): string {
  try {
    return String((thrown as Partial<Error> | undefined)?.message || thrown);
  } catch {
    return 'an unknown error';
  }
}

/** A chain of causes may run in a circle, and a message may hold a whole response. */
const [MAX_CAUSES, MAX_CAUSE_LENGTH] = [8, 2000];

/** What was thrown, and then its `cause`, and the `cause` of that. */
export function causesOf(thrown: unknown): Cause[] {
  const short = (text: string): string => wellFormed(text.slice(0, MAX_CAUSE_LENGTH));
  const causes: Cause[] = [];
  try {
    for (let error = thrown; error !== undefined && causes.length < MAX_CAUSES;) {
      const { name, code, cause } = Object(error) as Record<string, unknown>;
      causes.push({
        name: typeof name === 'string' ? short(name) : undefined,
        code: typeof code === 'string' || typeof code === 'number' ? short(String(code)) : undefined,
        message: short(messageOf(error)),
      });
      error = cause;
    }
  } catch {
    // A getter has thrown. The causes so far are all that can be known.
  }
  return causes;
}

/** Replaces each half of a surrogate pair that stands alone, as happens to any text on its way into the core. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}
