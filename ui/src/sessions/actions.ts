import { SHELL } from "../agents/availability";
import { call } from "../api/call";
import type { AgentOptions, Session, Size, Task } from "../api/generated";
import { forget, remember } from "../api/queries";
import { openDialog } from "../dialogs/store";
import { currentLaunches } from "../launches/queue";
import { launchOf } from "../launches/status";
import { resumeInTurn } from "../launches/resumes";
import { changeLayout, useLayout } from "../layout/store";
import { isAway } from "../machines/absence";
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
import { childrenAtWork } from "./children";
import { clearLaunchFailure, reportLaunchFailure } from "./launchFailure";
import { describeStop } from "./status";
import { tabOf } from "./tabs";
import { during } from "./transitions";

interface Launch {
  agent: string;
  label?: string;
  side?: Side;
  options?: AgentOptions;
}

/** Starts a session in a new tab of the focused pane, or in a new pane at its `side`. */
export async function startSession(task: Task, launch: Launch): Promise<void> {
  const { agent, label = agent, side, options } = launch;
  const { arrangement } = placeOf(task.id);
  const split: Destination | undefined = arrangement &&
    side && { kind: "split", pane: arrangement.focused, side };
  const room = roomForNewTab(arrangement, split);
  if (!room) return explainNoRoom();
  clearLaunchFailure();
  try {
    const starting = call("session.start", {
      task: task.id,
      agent,
      options,
      size: estimateSize(room),
    });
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

const REPLACEMENTS = { restart: "Restarting", resume: "Resuming" } as const;

type Replacement = keyof typeof REPLACEMENTS;

function ask(old: Session, how: Replacement): Promise<Session | undefined> {
  const size = sizeInPane(old);
  if (how === "resume") return resumeInTurn(old, size);
  return call("session.restart", { session: old.id, size });
}

/** Puts a new session in the old one's tab. */
function replaceSession(old: Session, how: Replacement): Promise<void> {
  // Asking for one that already waits means "now".
  const now = how === "resume" && launchOf(currentLaunches(), old);
  return during({ session: old, word: now ? "Starting" : REPLACEMENTS[how] }, async () => {
    const session = await (now ? call("launch.start", { subject: old.id }) : ask(old, how));
    if (!session) return;
    const selected = useLayout.getState().selection?.id === old.id;
    forget("sessions", old.id);
    remember("sessions", session);
    if (selected) changeLayout({ selection: { kind: "session", id: session.id } });
  });
}

async function replaceOrExplain(old: Session, how: Replacement): Promise<void> {
  clearLaunchFailure();
  try {
    await replaceSession(old, how);
  } catch (error) {
    const title = `Could not ${how} ${old.name}`;
    const retry = () => replaceOrExplain(old, how);
    reportLaunchFailure({ owner: old.task ?? old.id, title, retry }, error);
  }
}

export const restartSession = (old: Session) => replaceOrExplain(old, "restart");

export const resumeSession = (old: Session) => replaceOrExplain(old, "resume");

export function canResume(session: Session): boolean {
  const { status, activity } = session;
  return status !== "running" && activity.conversation !== null && !isAway(session);
}

function sizeInPane(session: Session): Size | undefined {
  const { tabs, arrangement } = session.task ? placeOf(session.task) : arranged([session]);
  return estimateSize(roomFor(arrangement, tabOf(tabs, session)));
}

export async function closeSession(session: Session): Promise<void> {
  await during({ session, word: "Closing" }, async () => {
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

export async function stopChild({ id, name }: Task): Promise<void> {
  try {
    await call("child.stop", { child: id });
  } catch (error) {
    showFailure(`Could not stop “${name}”`, error);
  }
}

function isRunning({ id }: Session): boolean {
  return currentFacts()?.sessions.find((session) => session.id === id)?.status === "running";
}

export function askToClose(session: Session): void {
  const { tasks = [], sessions = [] } = currentFacts() ?? {};
  const asks = isRunning(session) || childrenAtWork(session, tasks, sessions).length > 0;
  if (asks) openDialog({ kind: "close-session", session });
  else void closeSession(session);
}

export function askToRestart(session: Session): void {
  if (isRunning(session)) openDialog({ kind: "restart-session", session });
  else void restartSession(session);
}
