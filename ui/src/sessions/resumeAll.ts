import { call } from "../api/call";
import type { Incident, QueuedLaunch, Session } from "../api/generated";
import { refresh } from "../api/queries";
import { currentIncidents } from "../health/incidents";
import { currentLaunches } from "../launches/queue";
import { launchOf } from "../launches/status";
import { isAway } from "../machines/absence";
import { wasOverLimit } from "../tasks/overLimit";
import { showFailure } from "../toasts/show";
import { currentFacts } from "../workspace/current";
import { canResume } from "./actions";

/** A reboot, a lost host or a shutdown ended its conversation, and not the user or a limit. */
function isCutOff(session: Session, incidents: Incident[]): boolean {
  if (!canResume(session) || wasOverLimit(session, incidents)) return false;
  return session.status === "interrupted" || session.stopped;
}

/** Those that "Resume all" would queue, and those in the queue, in its order. */
export function resumable(sessions: Session[], launches: QueuedLaunch[], incidents: Incident[]) {
  const queued = (halted: boolean) =>
    launches
      .filter(({ is_halted }) => is_halted === halted)
      .flatMap(
        ({ subject }) => sessions.find((each) => each.id === subject && !isAway(each)) ?? [],
      );
  const offered = sessions.filter((each) => isCutOff(each, incidents) && !launchOf(launches, each));
  return { offered, waiting: queued(false), halted: queued(true) };
}

export function currentResumable() {
  return resumable(currentFacts()?.sessions ?? [], currentLaunches(), currentIncidents());
}

/** The core starts them a few at a time, and goes on if the window closes. */
export async function resumeAll(): Promise<void> {
  try {
    await call("session.resume_all", {});
    await refresh(["launches"]);
  } catch (error) {
    showFailure("Could not resume the agents", error);
  }
}
