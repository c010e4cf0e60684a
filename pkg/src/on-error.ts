// Tells the user of the errors that no call can throw.

type OnError = (error: unknown) => void;

/**
 * Gives a function that calls `onError` and never throws. Everything that was under way meets the failure that stopped
 * the engine, but the user is told of that once.
 */
export function guarded(onError: OnError | undefined, failureOfEngine: () => unknown): OnError {
  let hasReportedFailure = false;
  return (error) => {
    const isFailure = error !== undefined && error === failureOfEngine();
    if (isFailure && hasReportedFailure) return;
    try {
      (onError ?? console.error)(error);
    } catch (failure) {
      console.error(failure);
    }
    hasReportedFailure ||= isFailure;
  };
}
