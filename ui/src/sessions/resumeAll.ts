import { create } from "zustand";
import { asOneError, tryEach } from "../api/each";
import type { Session } from "../api/generated";
import { queryClient } from "../api/queries";
import { count } from "../design/wording";
import { useLink } from "../link/store";
import { dismissToast, showFailure, showToast } from "../toasts/show";
import { currentFacts } from "../workspace/current";
import { titleOf } from "../workspace/place";
import { canResume, replaceSession } from "./actions";

/** An agent that is still starting after this long no longer holds up the rest. */
const STARTING_MS = 15_000;
const PROGRESS = "resume-all";

export const useResumingAll = create(() => false);

/** The conversations that a reboot or a shutdown ended. One that the user quit is not among them. */
export function cutOff(sessions: Session[]): Session[] {
  return sessions.filter(
    (session) => canResume(session) && (session.status === "interrupted" || session.stopped),
  );
}

const latest = (id: string) => currentFacts()?.sessions.find((session) => session.id === id);

/** One at a time, so that twenty agents do not all start at once. */
export async function resumeAll(): Promise<void> {
  const facts = currentFacts();
  if (!facts || useResumingAll.getState()) return;
  useResumingAll.setState(true, true);
  const all = cutOff(facts.sessions);
  let [stopped, resumed] = [false, 0];
  const action = { label: "Stop", run: () => (stopped = true) };
  const failures = await tryEach(all, async (old) => {
    stopped ||= useLink.getState().state !== "connected";
    if (stopped || !latest(old.id)) return;
    const title = `Resuming ${all.indexOf(old) + 1} of ${all.length}…`;
    showToast({ id: PROGRESS, title, tone: "pending", action });
    const session = await replaceSession(old, "resume");
    resumed += 1;
    if (session && old !== all.at(-1)) await untilStarted(session);
  });
  dismissToast(PROGRESS);
  useResumingAll.setState(false, true);
  const lead = `Resumed ${resumed} of ${count(all.length, "agent")}`;
  if (failures.length === 0) return void showToast({ title: lead });
  showFailure(
    "Not every agent resumed",
    asOneError(`${lead}.`, failures, (old) => titleOf(old, facts)),
  );
}

function untilStarted({ id }: Session): Promise<void> {
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(deadline);
      unsubscribe();
      resolve();
    };
    const check = () => latest(id)?.activity.state !== "starting" && finish();
    const deadline = setTimeout(finish, STARTING_MS);
    const unsubscribe = queryClient.getQueryCache().subscribe(check);
    check();
  });
}
