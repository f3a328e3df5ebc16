import { EyeOff, Pencil, RotateCw, X } from "lucide-react";
import { SHELL } from "../agents/availability";
import { call } from "../api/call";
import type { Session, Size, Task } from "../api/generated";
import { forget, remember } from "../api/queries";
import type { MenuItem } from "../design/Menu";
import { openDialog } from "../dialogs/store";
import { changeLayout, useLayout } from "../layout/store";
import { placeQuietly } from "../panes/actions";
import type { Destination } from "../panes/arrangement";
import { explainNoRoom, roomFor, roomForNewTab } from "../panes/room";
import type { Side } from "../panes/tree";
import { estimateSize } from "../terminal/size";
import { showFailure, showToast } from "../toasts/show";
import { whileWatching } from "../workspace/attention";
import { currentFacts, placeOf } from "../workspace/current";
import { showSession } from "../workspace/navigation";
import { arranged } from "../workspace/place";
import { clearLaunchFailure, reportLaunchFailure } from "./launchFailure";
import { describeStop } from "./status";
import { tabOf } from "./tabs";
import { during } from "./transitions";

interface Launch {
  agent: string;
  label?: string;
  side?: Side;
}

/** Starts a session in a new tab of the focused pane, or in a new pane at its `side`. */
export async function startSession(task: Task, launch: Launch): Promise<void> {
  const { agent, label = agent, side } = launch;
  const { arrangement } = placeOf(task.id);
  const split: Destination | undefined = arrangement &&
    side && { kind: "split", pane: arrangement.focused, side };
  const room = roomForNewTab(arrangement, split);
  if (!room) return explainNoRoom();
  clearLaunchFailure();
  try {
    const starting = call("session.start", { task: task.id, agent, size: estimateSize(room) });
    const { result: session, movedOn } = await whileWatching(starting);
    remember("sessions", session);
    const tab = tabOf(placeOf(task.id).tabs, session);
    if (split && tab) placeQuietly(task.id, tab, split);
    if (!movedOn) showSession(session);
  } catch (error) {
    const retry = () => startSession(task, launch);
    reportLaunchFailure({ owner: task.id, title: `Could not start ${label}`, retry }, error);
  }
}

export function startShell(task: Task, side?: Side): Promise<void> {
  return startSession(task, { agent: SHELL, side });
}

export function restartSession(old: Session): Promise<void> {
  clearLaunchFailure();
  return during({ session: old, word: "Restarting" }, async () => {
    try {
      const session = await call("session.restart", { session: old.id, size: sizeInPane(old) });
      const selected = useLayout.getState().selection?.id === old.id;
      forget("sessions", old.id);
      remember("sessions", session);
      if (selected) changeLayout({ selection: { kind: "session", id: session.id } });
    } catch (error) {
      const title = `Could not restart ${old.name}`;
      const retry = () => restartSession(old);
      reportLaunchFailure({ owner: old.task ?? old.id, title, retry }, error);
    }
  });
}

function sizeInPane(session: Session): Size | undefined {
  const { tabs, arrangement } = session.task ? placeOf(session.task) : arranged([session]);
  return estimateSize(roomFor(arrangement, tabOf(tabs, session)));
}

export function closeSession(session: Session): Promise<void> {
  return during({ session, word: "Closing" }, async () => {
    try {
      const { report } = await call("session.stop", { session: session.id });
      forget("sessions", session.id);
      const lines = describeStop(report);
      const tone = report.survivors.length > 0 ? "warning" : "info";
      if (lines.length > 0) showToast({ title: `Closed “${session.name}”`, lines, tone });
    } catch (error) {
      showFailure(`Could not close “${session.name}”`, error);
    }
  });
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
