import { serially } from "../api/serially";

/**
 * Returns a trigger for `work` that only feeds the screen. It runs at once, then at most once in
 * `restMs`, and not while the window is hidden. The last trigger is always followed by a run.
 */
export function paced(work: () => Promise<void>, restMs: number): () => void {
  return serially(async () => {
    await visible();
    await work();
    await new Promise((resolve) => setTimeout(resolve, restMs));
  });
}

function visible(): Promise<unknown> | undefined {
  if (!globalThis.document?.hidden) return undefined;
  return new Promise((resolve) =>
    document.addEventListener("visibilitychange", resolve, { once: true }),
  );
}
