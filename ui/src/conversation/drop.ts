import { create } from "zustand";
import type { WindowEvent } from "../api/generated";
import { refuseDrop } from "../machines/localFiles";
import { draftOf, setDraftText } from "../prompts/drafts";
import { seatOf } from "../sessions/tabs";
import { currentFacts } from "../workspace/current";
import { showSession } from "../workspace/navigation";
import { inserted, mentionsOf } from "./message/mentions";

/** The session over whose Agent view files are being dragged. */
export const useDropTarget = create<string | null>(() => null);

/** Files dropped on an Agent view are mentioned in its message. */
export function onDragOverConversation(
  event: Extract<WindowEvent, { type: "dragging" | "dropped" }>,
): void {
  const under = event.at && document.elementFromPoint(event.at.x, event.at.y);
  const id = under?.closest<HTMLElement>("[data-takes-files]")?.dataset.takesFiles;
  useDropTarget.setState((event.type === "dragging" && id) || null, true);
  const session = currentFacts()?.sessions.find((each) => each.id === id);
  if (event.type !== "dropped" || !session) return;
  if (session.machine) return refuseDrop(session.machine);
  const { text } = draftOf(seatOf(session));
  const end = { from: text.length, to: text.length };
  setDraftText(seatOf(session), inserted(text, end, mentionsOf(event.paths)).text);
  showSession(session);
}
