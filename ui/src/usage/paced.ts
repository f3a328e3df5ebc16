import { serially } from "../api/serially";

/**
 * Returns a trigger for `work`. It runs at once, and then at most once in `restMs`. The last
 * trigger is always followed by a run.
 */
export function rested(work: () => unknown, restMs: number): () => void {
  return serially(async () => {
    await work();
    await new Promise((resolve) => setTimeout(resolve, restMs));
  });
}

/** The same for work that only feeds the screen, which waits while the window is hidden. */
export function paced(work: () => unknown, restMs: number): () => void {
  return rested(async () => {
    await visible();
    await work();
  }, restMs);
}

function visible(): Promise<unknown> | undefined {
  if (!globalThis.document?.hidden) return undefined;
  return new Promise((resolve) =>
    document.addEventListener("visibilitychange", resolve, { once: true }),
  );
}
