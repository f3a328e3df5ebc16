/**
 * Makes a query function whose calls never overlap. The core goes on with a call whose query was
 * cancelled, so the next one waits for it, and is dropped if it too is cancelled meanwhile.
 */
export function inTurn<Answer>(ask: () => Promise<Answer>) {
  let last: Promise<unknown> = Promise.resolve();
  return ({ signal }: { signal: AbortSignal }): Promise<Answer> => {
    const answer = last.then(() => {
      signal.throwIfAborted();
      return ask();
    });
    last = answer.then(
      () => {},
      () => {},
    );
    return answer;
  };
}
