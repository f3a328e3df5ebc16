import { setTimeout as pause } from "node:timers/promises";

/** Only a hang should reach this, however busy the machine is. */
export const DEADLINE_MS = 60_000;
const POLL_MS = 25;

/** Repeats an assertion until it holds. At the deadline, its last failure is the test's. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = performance.now() + DEADLINE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await pause(POLL_MS);
  }
}

/** Names work that never answers, which would otherwise only show as a test's timeout. */
export function withinDeadline<T>(what: string, work: PromiseLike<T>): Promise<T> {
  const overdue = new Error(`${what} did not finish in ${DEADLINE_MS} ms`);
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, DEADLINE_MS, overdue);
  });
  return Promise.race([work, deadline]).finally(() => clearTimeout(timer));
}

/** A promise that the test settles when it chooses. */
export function gate(): { opened: Promise<void>; open: () => void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
