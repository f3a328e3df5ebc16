import type { MatchedLine, SessionMatches } from "../api/generated";
import { useSought } from "../conversation/sought";
import { closeDialogNow, openDialog, useDialog } from "../dialogs/store";
import { revealLine } from "../terminal/shown";
import { currentFacts, currentPlace } from "../workspace/current";
import { showSession } from "../workspace/navigation";

/** Shows the line in its session's pane, or in a transcript if no pane can. */
export async function jumpTo(matches: SessionMatches, line: MatchedLine): Promise<void> {
  const session = currentFacts()?.sessions.find(({ id }) => id === matches.session.id);
  const { item } = line;
  if (item !== null) useSought.setState({ session: matches.session.id, item, line }, true);
  if (session) {
    closeDialogNow();
    showSession(session);
    if (session.view === "agent" || (await revealLine(session.id, line))) return;
    const movedOn = useDialog.getState() || currentPlace()?.session?.id !== session.id;
    if (movedOn) return;
  }
  openDialog({ kind: "transcript", matches, line });
}
