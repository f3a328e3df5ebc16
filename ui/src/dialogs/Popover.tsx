import { type CSSProperties, type ReactNode, useState } from "react";
import { STRIP_HEIGHT } from "../panes/geometry";
import { Modal } from "./Modal";
import { closeDialog } from "./store";

interface Props {
  label: string;
  session: string;
  children: ReactNode;
}

/** A dialog that hangs from the top right corner of a session's pane, and dims nothing. */
export function Popover({ label, session, children }: Props) {
  const [style] = useState(() => cornerOf(session));
  return (
    <Modal className="popover" onDismiss={closeDialog} {...{ label, style }}>
      {children}
    </Modal>
  );
}

function cornerOf(session: string): CSSProperties & Record<`--${string}`, string> {
  const pane = document.querySelector(`.session-pane[data-session="${CSS.escape(session)}"]`);
  const { top = STRIP_HEIGHT, right = innerWidth } = pane?.getBoundingClientRect() ?? {};
  return { "--pane-top": `${top}px`, "--pane-right": `${innerWidth - right}px` };
}
