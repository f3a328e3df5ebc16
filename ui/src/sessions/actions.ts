import { EyeOff, Pencil, RotateCw, X } from "lucide-react";
import { call } from "../api/call";
import type { Session, Task } from "../api/generated";
import { forget, remember } from "../api/queries";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { estimateSize } from "../terminal/size";
import { showFailure, showToast } from "../toasts/show";
import { whileWatching } from "../workspace/attention";
import { currentFacts, currentPlace } from "../workspace/current";
import { bringForward, showSession } from "../workspace/navigation";
import { clearLaunchFailure, reportLaunchFailure } from "./launchFailure";
import { describeStop } from "./status";
import { during } from "./transitions";

export async function startSession(task: Task, agent: string, label = agent): Promise<void> {
  clearLaunchFailure();
  try {
    const starting = call("session.start", { task: task.id, agent, size: estimateSize() });
    const { result: session, movedOn } = await whileWatching(starting);
    remember("sessions", session);
    if (!movedOn) showSession(session);
  } catch (error) {
    const retry = () => startSession(task, agent, label);
    reportLaunchFailure({ owner: task.id, title: `Could not start ${label}`, retry }, error);
  }
}

export function restartSession(old: Session): Promise<void> {
  clearLaunchFailure();
  return during({ session: old, word: "Restarting" }, async () => {
    try {
      const session = await call("session.restart", { session: old.id, size: estimateSize() });
      const inFront = currentPlace()?.session?.id === old.id;
      forget("sessions", old.id);
      remember("sessions", session);
      if (inFront) bringForward(session);
    } catch (error) {
      const title = `Could not restart ${old.name}`;
      const retry = () => restartSession(old);
      reportLaunchFailure({ owner: old.task ?? old.id, title, retry }, error);
    }
  });
}

export function closeSession(session: Session): Promise<void> {
  return during({ session, word: "Closing" }, async () => {
    try {
      const { report } = await call("session.stop", { session: session.id });
      const neighbour = neighbourInFront(session);
      forget("sessions", session.id);
      if (neighbour) bringForward(neighbour);
      const lines = describeStop(report);
      const tone = report.survivors.length > 0 ? "warning" : "info";
      if (lines.length > 0) showToast({ title: `Closed “${session.name}”`, lines, tone });
    } catch (error) {
      showFailure(`Could not close “${session.name}”`, error);
    }
  });
}

function neighbourInFront({ id }: Session): Session | undefined {
  const place = currentPlace();
  if (place?.session?.id !== id) return undefined;
  const index = place.tabs.indexOf(place.session);
  return place.tabs[index + 1] ?? place.tabs[index - 1];
}

function isRunning({ id }: Session): boolean {
  return currentFacts()?.sessions.find((session) => session.id === id)?.status === "running";
}

export function askToClose(session: Session): void {
  if (isRunning(session)) openDialog({ kind: "close-session", session });
  else void closeSession(session);
}

export function askToRestart(session: Session): void {
  if (isRunning(session)) openDialog({ kind: "restart-session", session });
  else void restartSession(session);
}

export function sessionMenu(session: Session): MenuItem[] {
  return [
    {
      label: "Rename session",
      icon: Pencil,
      command: "session.rename",
      run: () => openDialog({ kind: "rename-session", session }),
    },
    {
      label: "Restart session",
      icon: RotateCw,
      command: "session.restart",
      run: () => askToRestart(session),
    },
    {
      label: "Withheld variables",
      icon: EyeOff,
      run: () => openDialog({ kind: "environment", session }),
    },
    { label: "Close session", icon: X, command: "session.close", run: () => askToClose(session) },
  ];
}
