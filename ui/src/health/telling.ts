import type { Incident } from "../api/generated";
import { openDialog, useDialog } from "../dialogs/store";
import { onMachine } from "../machines/standing";
import { dismissToast, showToast } from "../toasts/show";
import { identify, TITLES, unseenOf } from "./incidents";

/** They share one, since it stays until it is dismissed. */
const TOAST = "incidents";
const MOST_IN_FULL = 2;

/** The unseen ones that this window has told of. */
let told = new Set<string>();

/** Tells of each unseen incident once, however often it repeats, and stops once all are seen. */
export function tellOf(incidents: Incident[]): void {
  const unseen = unseenOf(incidents);
  const fresh = unseen.filter((incident) => !told.has(identify(incident)));
  if (unseen.length === 0 && told.size > 0) stopTelling();
  told = new Set(unseen.map(identify));
  // Health shows them itself.
  if (!fresh[0] || useDialog.getState()?.kind === "health") return;
  const texts = fresh.slice(0, MOST_IN_FULL).map(({ text }) => text);
  if (unseen.length > texts.length) texts.push(`Health has ${unseen.length - texts.length} more.`);
  showToast({
    id: TOAST,
    title:
      fresh.length === 1
        ? onMachine(TITLES[fresh[0].kind], fresh[0].machine)
        : `${unseen.length} incidents`,
    lines: [texts.join("\n\n")],
    tone: "warning",
    action: { label: "Show Health", run: () => openDialog({ kind: "health" }) },
  });
}

export function stopTelling(): void {
  dismissToast(TOAST);
}
