import { Tabs } from "@base-ui/react/tabs";
import { memo } from "react";
import type { Session } from "../api/generated";
import { spoken, StatusMark, StatusWord } from "../design/Status";
import { openDialog } from "../dialogs/store";
import { goToTab } from "../panes/actions";
import { tabGesture, useTabDrag } from "../panes/tabDrag";
import { useGesture } from "../panes/useGesture";
import { askToClose } from "./actions";
import { CloseTab } from "./CloseTab";
import { useSessionStatus } from "./transitions";
import { useKeptInView } from "./useKeptInView";

export const MIDDLE_BUTTON = 1;

interface Props {
  tab: string;
  session: Session;
  inFront: boolean;
  /** Only while the panes are in view. */
  draggable: boolean;
  onMenu: (tab: string) => void;
}

/** Mounted at each switch of task, so it has no menu or tooltip of its own. */
export const SessionTab = memo(function SessionTab(props: Props) {
  const { tab, session, inFront, draggable, onMenu } = props;
  const status = useSessionStatus(session);
  const dragged = useTabDrag((drag) => drag?.tab === tab);
  const startDrag = useGesture();
  const element = useKeptInView(inFront);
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
        onPointerDown={(press) => draggable && startDrag(press, tabGesture(tab, session.name))}
        onClick={() => goToTab(tab)}
        onDoubleClick={() => openDialog({ kind: "rename-session", session })}
        onAuxClick={(event) => event.button === MIDDLE_BUTTON && askToClose(session)}
      >
        <StatusMark tone={status.tone} />
        <span className="truncate">{session.name}</span>
        {status.tone !== "running" && <StatusWord {...status} />}
      </Tabs.Tab>
      <CloseTab name={session.name} onClick={() => askToClose(session)} />
    </div>
  );
});
