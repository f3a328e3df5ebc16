import "./terminal.css";
import { useState } from "react";
import { useStore } from "zustand";
import type { Session } from "../api/generated";
import { ON_MAC } from "../app/platform";
import { Button } from "../design/Button";
import { type MenuItem, WithContextMenu } from "../design/Menu";
import { ErrorNotice } from "../design/Notice";
import { dropWarning } from "../machines/localFiles";
import { TerminalControls } from "./controls";
import { FindBar } from "./find/FindBar";
import { addressOf } from "./links/target";
import { menuFor, watchRightClicks } from "./menu";
import { addShown } from "./shown";
import { useView } from "./useView";

interface Props {
  session: Session;
  purpose: "pane" | "transcript";
  /** Also after each rebuild. */
  onOpen: (terminal: TerminalControls) => void;
}

/** What panes and transcripts share: the screen, its menu, and what is drawn over it. */
export function TerminalSurface({ session, purpose, onOpen }: Props) {
  const [terminal, setTerminal] = useState<TerminalControls>();
  const [menu, setMenu] = useState<MenuItem[]>(() => menuFor(undefined));
  const { container, error, reopen } = useView(session, purpose, (view) => {
    const opened = new TerminalControls(view);
    addShown(opened);
    watchRightClicks(view, () => setMenu(menuFor(opened)));
    setTerminal(opened);
    onOpen(opened);
  });
  return (
    <>
      {error && (
        <ErrorNotice banner title="This terminal is not connected" error={error}>
          <Button onClick={reopen}>Reconnect</Button>
        </ErrorNotice>
      )}
      <div className="terminal-surface">
        <WithContextMenu items={menu}>
          <div className="terminal-screen" ref={container} />
        </WithContextMenu>
        {terminal && <Overlays terminal={terminal} machine={session.machine} />}
      </div>
    </>
  );
}

function Overlays({ terminal, machine }: { terminal: TerminalControls; machine?: string }) {
  const { find, link, dropping } = useStore(terminal.overlays);
  return (
    <>
      {find && <FindBar terminal={terminal} />}
      {link && (
        <div role="tooltip" className="link-target raised">
          <span className="truncate">{addressOf(link)}</span>
          <kbd>{ON_MAC ? "⌘ click" : "Ctrl+click"}</kbd>
        </div>
      )}
      {dropping && (
        <div className="drop-target">
          <span className="raised">{dropWarning(machine) ?? "Drop to paste the path"}</span>
        </div>
      )}
    </>
  );
}
