import type { WindowEvent } from "../api/generated";
import { refuseDrop } from "../machines/localFiles";
import { currentFacts } from "../workspace/current";
import { showSession } from "../workspace/navigation";
import type { TerminalControls } from "./controls";
import { quotePaths } from "./input/pasteText";
import { terminalAround } from "./shown";

let highlighted: TerminalControls | undefined;

/** Files dragged over a pane light it up, and dropped there are pasted as paths. */
export function onFileDrag(event: Extract<WindowEvent, { type: "dragging" | "dropped" }>): void {
  const under = event.at ? terminalAround(document.elementFromPoint(event.at.x, event.at.y)) : null;
  const terminal = under?.paster.possible ? under : undefined;
  highlight(event.type === "dragging" ? terminal : undefined);
  if (event.type !== "dropped" || !terminal) return;
  const session = currentFacts()?.sessions.find(({ id }) => id === terminal.view.session);
  if (session?.machine) return refuseDrop(session.machine);
  if (session) showSession(session);
  terminal.paster.paste(quotePaths(event.paths));
}

function highlight(terminal: TerminalControls | undefined): void {
  if (terminal === highlighted) return;
  highlighted?.overlays.setState({ dropping: false });
  terminal?.overlays.setState({ dropping: true });
  highlighted = terminal;
}
