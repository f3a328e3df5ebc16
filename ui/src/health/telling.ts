import type { Incident } from "../api/generated";
import { openDialog, useDialog } from "../dialogs/store";
import { dismissToast, showToast } from "../toasts/show";
import { identify, TITLES, unseenOf } from "./incidents";

const MOST_LINES = 3;

/** The unseen ones that this window has told of. */
let told = new Set<string>();
/** At most one for each kind, and one for several at once. */
const toasts = new Set<string>();

/** Tells of each unseen incident once, however often it repeats, and stops once all are seen. */
export function tellOf(incidents: Incident[]): void {
  const unseen = unseenOf(incidents);
  const fresh = unseen.filter((incident) => !told.has(identify(incident)));
  told = new Set(unseen.map(identify));
  if (unseen.length === 0) stopTelling();
  // Health shows them itself.
  if (!fresh[0] || useDialog.getState()?.kind === "health") return;
  const action = { label: "Show Health", run: () => openDialog({ kind: "health" }) };
  const message = fresh.length === 1 ? ofOne(fresh[0]) : ofSeveral(fresh);
  toasts.add(showToast({ ...message, tone: "warning", action }));
}

export function stopTelling(): void {
  toasts.forEach(dismissToast);
  toasts.clear();
}

function ofOne({ kind, text }: Incident) {
  return { id: `incident-${kind}`, title: TITLES[kind], lines: [text] };
}

function ofSeveral(incidents: Incident[]) {
  const lines = incidents.slice(0, MOST_LINES).map(({ text }) => text);
  if (incidents.length > MOST_LINES) lines.push(`And ${incidents.length - MOST_LINES} more.`);
  return { id: "incidents", title: `${incidents.length} incidents`, lines };
}
