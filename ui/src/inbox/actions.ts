import { AlarmClock, Check, ShieldAlert } from "lucide-react";
import { call } from "../api/call";
import { toApiError } from "../api/errors";
import type { AgentState, Request, Session } from "../api/generated";
import type { MenuItem } from "../design/Menu";
import { describeError } from "../design/wording";
import { openDialog } from "../dialogs/store";
import { showFailure, showToast } from "../toasts/show";
import { currentFacts, currentPlace } from "../workspace/current";
import { focusPane } from "../workspace/focus";
import { showSession } from "../workspace/navigation";
import { nextInLine, waitingOf } from "./waiting";

export const SNOOZE = { label: "Snooze for 15 minutes", seconds: 15 * 60 };

const SNOOZES = [
  SNOOZE,
  { label: "Snooze for 1 hour", seconds: 3600 },
  { label: "Snooze for 4 hours", seconds: 4 * 3600 },
];

/** These go on waiting however long they are looked at. */
const BLOCKED: AgentState[] = ["needs_approval", "has_question", "needs_sign_in"];

export const canDismiss = ({ activity }: Session) => !BLOCKED.includes(activity.state);

let lastJump: Session | undefined;

export function goToNextWaiting(): void {
  const waiting = waitingOf(currentFacts()?.sessions ?? []);
  lastJump = nextInLine(waiting, currentPlace()?.session?.id, lastJump);
  if (lastJump) showSession(lastJump);
  else showToast({ id: "inbox", title: "Nobody is waiting for you" });
  focusPane();
}

/** Resolves with whether this answer was the one that counted. */
export async function answer({ id }: Request, allow: boolean, option?: string): Promise<boolean> {
  try {
    await call("approval.answer", { request: id, allow, option });
    return true;
  } catch (thrown) {
    const error = toApiError(thrown);
    if (error.kind !== "conflict") showFailure("Your answer was not given", error);
    else showToast({ id, title: "Your answer came too late", lines: describeError(error) });
    return false;
  }
}

export async function snooze({ id, name }: Session, seconds: number): Promise<void> {
  try {
    await call("activity.snooze", { session: id, seconds });
  } catch (error) {
    showFailure(`Could not ${seconds > 0 ? "snooze" : "wake"} “${name}”`, error);
  }
}

export function endSnoozes(sessions: Session[]): void {
  for (const session of sessions) void snooze(session, 0);
  focusPane();
}

export async function dismiss({ id, name }: Session): Promise<void> {
  try {
    await call("activity.dismiss", { session: id });
  } catch (error) {
    showFailure(`Could not dismiss “${name}”`, error);
  }
}

export function review(session: Session): void {
  if (session.activity.request) openDialog({ kind: "request", session });
}

export function inboxMenu(session: Session): MenuItem[] {
  return [
    session.activity.request && {
      label: "Review the request",
      icon: ShieldAlert,
      run: () => review(session),
    },
    canDismiss(session) && { label: "Dismiss", icon: Check, run: () => dismiss(session) },
    ...SNOOZES.map(({ label, seconds }) => ({
      label,
      icon: AlarmClock,
      run: () => snooze(session, seconds),
    })),
  ].filter((item) => !!item);
}
