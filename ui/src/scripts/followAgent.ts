import { useEffect } from "react";
import { call } from "../api/call";
import { remember } from "../api/queries";
import { markFocused } from "../panes/actions";
import { tabOf } from "../sessions/tabs";
import { currentPlace } from "../workspace/current";
import type { Place } from "../workspace/place";

/** The setup sessions whose agent is being waited for. Each leaves when its setup ends. */
const awaited = new Set<string>();

/** Brings the agent to the front when it starts, for someone who is then looking at its setup. */
export function useFollowAgent({ task, session }: Place): void {
  const { state, agent_waits, session: setup } = task?.setup ?? {};
  const watched = state === "running" && agent_waits && setup === session?.id ? setup : undefined;
  const id = task?.id;
  useEffect(() => {
    if (id && watched && !awaited.has(watched)) void follow(id, watched);
  }, [id, watched]);
}

async function follow(task: string, setup: string): Promise<void> {
  awaited.add(setup);
  // The task's own `setup` tells of a failure.
  const agent = await call("task.wait_for_agent", { task }).catch(() => undefined);
  awaited.delete(setup);
  if (!agent) return;
  remember("sessions", agent);
  const place = currentPlace();
  const tab = place?.session?.id === setup && tabOf(place.tabs, agent);
  // The keyboard follows only if the setup's terminal had it.
  if (tab) markFocused(tab);
}
