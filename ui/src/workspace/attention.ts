// Slow work may bring its result to the front only for someone who is still waiting for it.

/** Someone who types straight after asking means it for the result, if that comes this soon. */
export const PROMPT_MS = 600;

/** Starts watching. The returned function stops, and says whether the user has done anything. */
export function watchForInput(): () => boolean {
  const watching = new AbortController();
  let acted = false;
  const onInput = (event: Event) => {
    // The key that started the work may still be down.
    acted ||= !(event instanceof KeyboardEvent && event.repeat);
  };
  for (const type of ["keydown", "pointerdown"]) {
    window.addEventListener(type, onInput, { capture: true, signal: watching.signal });
  }
  return () => {
    watching.abort();
    return acted;
  };
}

export async function whileWatching<Result>(
  work: Promise<Result>,
): Promise<{ result: Result; movedOn: boolean }> {
  const started = performance.now();
  const acted = watchForInput();
  const result = await work.finally(acted);
  return { result, movedOn: acted() && performance.now() - started > PROMPT_MS };
}
