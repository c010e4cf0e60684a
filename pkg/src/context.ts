// Keeps the asynchronous context of one caller, which `AsyncLocalStorage` reads, away from the jobs of another.

/** Runs an action in the context that was captured. */
export type Context = <T>(action: () => T) => T;

/** Captures the present context. A host's entry supplies this, because the shared code imports nothing from Node. */
export type CaptureContext = () => Context;

/** Runs an action in whichever context is present. */
export const presentContext: Context = (action) => action();

/**
 * Captures the present context for actions that are unrelated. Each gets a copy, because `enterWith` of an
 * `AsyncLocalStorage` changes the context that it is called in.
 */
export function captureShared(capture: CaptureContext): Context {
  const captured = capture();
  return (action) => captured(() => capture()(action));
}
