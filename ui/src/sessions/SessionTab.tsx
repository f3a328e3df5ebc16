import { Tabs } from "@base-ui/react/tabs";
import { X } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import type { Session } from "../api/generated";
import { spoken, StatusMark, StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { goToTab } from "../panes/actions";
import { tabGesture, useTabDrag } from "../panes/tabDrag";
import { useGesture } from "../panes/useGesture";
import { askToClose } from "./actions";
import { useSessionStatus } from "./transitions";

const MIDDLE_BUTTON = 1;

interface Props {
  tab: string;
  session: Session;
  inFront: boolean;
  onMenu: (tab: string) => void;
}

/** Mounted at each switch of task, so it has no menu or tooltip of its own. */
export const SessionTab = memo(function SessionTab({ tab, session, inFront, onMenu }: Props) {
  const status = useSessionStatus(session);
  const dragged = useTabDrag((drag) => drag?.tab === tab);
  const startDrag = useGesture();
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [self, strip] = [element.current, element.current?.parentElement];
    if (!inFront || !self || !strip) return undefined;
    // It reports once at first, and without forcing a layout.
    const observer = new ResizeObserver(() => self.scrollIntoView({ block: "nearest" }));
    observer.observe(self);
    observer.observe(strip);
    return () => observer.disconnect();
  }, [inFront]);
  return (
    <div
      ref={element}
      className="tab"
      role="presentation"
      data-tab={tab}
      data-front={inFront || undefined}
      data-dragged={dragged || undefined}
      onContextMenu={() => onMenu(tab)}
    >
      <Tabs.Tab
        value={tab}
        title={session.name}
        data-session={session.id}
        aria-description={spoken(status)}
        onPointerDown={(press) => startDrag(press, tabGesture(tab, session.name))}
        onClick={() => goToTab(tab)}
        onDoubleClick={() => openDialog({ kind: "rename-session", session })}
        onAuxClick={(event) => event.button === MIDDLE_BUTTON && askToClose(session)}
      >
        <StatusMark tone={status.tone} />
        <span className="truncate">{session.name}</span>
        {status.tone !== "running" && <StatusWord {...status} />}
      </Tabs.Tab>
      <button
        type="button"
        className="icon-button"
        aria-label={`Close ${session.name}`}
        tabIndex={-1}
        onClick={() => askToClose(session)}
      >
        <X />
      </button>
    </div>
  );
});
