import { useLayoutEffect } from "react";
import { markFocused } from "../panes/actions";
import type { Place } from "../workspace/place";

const MOST_PASSED = 200;

/** The setups whose task has been seen with its agent, newest first. The oldest are dropped. */
let passed: string[] = [];

/**
 * Brings the agent to the front once, if the setup that it waited for is there. The keyboard
 * follows only if the setup's terminal had it.
 */
export function useFollowAgent({ task, session, tabs }: Place): void {
  const setup = [...tabs.values()].find(({ id }) => id === task?.setup?.session);
  const endedAt = task?.setup?.state === "succeeded" ? setup?.ended_at : undefined;
  const [tab] = [...tabs].find(([, { created_at }]) => endedAt && created_at >= endedAt) ?? [];
  const id = setup?.id;
  const inFront = id === session?.id;
  useLayoutEffect(() => {
    if (!id || !tab || passed.includes(id)) return;
    passed = [id, ...passed].slice(0, MOST_PASSED);
    if (inFront) markFocused(tab);
  }, [id, tab, inFront]);
}
