/**
 * Returns a trigger for `work` that never overlaps it. Any number of triggers during a run cause
 * one more run, so `work` reads the latest state itself. It must handle its own failures.
 */
export function serially(work: () => Promise<void>): () => void {
  let running = false;
  let again = false;
  const trigger = () => {
    again = running;
    if (running) return;
    running = true;
    void work().finally(() => {
      running = false;
      if (again) trigger();
    });
  };
  return trigger;
}
