// Under older compatibility dates RPC carries only an error's message, so the code travels there as well.
import { EngineError, messageOf, type ErrorCode } from '../errors.js';

const CODED = /^(?:EngineError: )?\[([A-Z_]+)\] /;

export function forRpc(error: unknown): unknown {
  if (!(error instanceof EngineError)) return error;
  const { code, message, diagnostics, details } = error;
  return new EngineError(code, `[${code}] ${message}`, { diagnostics, details });
}

/** The code of an error that a `DurableEngine`'s method threw, or undefined if the error is not the engine's. */
export function errorCode(error: unknown): ErrorCode | undefined {
  return CODED.exec(messageOf(error))?.[1] as ErrorCode | undefined;
}
