import { Tabs } from "@base-ui/react/tabs";
import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Session } from "../api/generated";
import { IconButton } from "../design/Button";
import { type MenuItem, WithContextMenu } from "../design/Menu";
import { StatusMark, StatusWord } from "../design/Status";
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
  active: boolean;
  menu: MenuItem[];
}

export function SessionTab({ tab, session, active, menu }: Props) {
  const status = useSessionStatus(session);
  const dragged = useTabDrag((drag) => drag?.tab === tab);
  const startDrag = useGesture();
  const element = useRef<HTMLDivElement>(null);
  // A status word widens the tab.
  useEffect(() => {
    if (active) element.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active, status.word]);
  return (
    <WithContextMenu items={menu}>
      <div
        className="tab"
        role="presentation"
        data-tab={tab}
        data-dragged={dragged || undefined}
        ref={element}
      >
        <Tabs.Tab
          value={tab}
          data-session={session.id}
          aria-description={status.word}
          onPointerDown={(press) => startDrag(press, tabGesture(tab, session.name))}
          onClick={() => goToTab(tab)}
          onDoubleClick={() => openDialog({ kind: "rename-session", session })}
          onAuxClick={(event) => event.button === MIDDLE_BUTTON && askToClose(session)}
        >
          <StatusMark tone={status.tone} />
          <span className="truncate">{session.name}</span>
          {status.tone !== "running" && <StatusWord {...status} />}
        </Tabs.Tab>
        <IconButton
          label={`Close ${session.name}`}
          icon={X}
          command={active ? "session.close" : undefined}
          tabIndex={-1}
          onClick={() => askToClose(session)}
        />
      </div>
    </WithContextMenu>
  );
}
