import { create } from "zustand";
import type { WindowEvent } from "../api/generated";
import { draftOf, setDraftText } from "../prompts/drafts";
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
  const { text } = draftOf(session.position);
  const end = { from: text.length, to: text.length };
  setDraftText(session.position, inserted(text, end, mentionsOf(event.paths)).text);
  showSession(session);
}
